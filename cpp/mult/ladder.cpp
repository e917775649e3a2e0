#include "mult/ladder.hpp"

#include "curve/montgomery_line.hpp"
#include "mult/tables.hpp"

namespace batchsig {
namespace {

// The formulas of line.hpp, which serve every curve.
struct OwnLine {
  const Curve& curve;

  Ratio neutral() const { return neutral_ratio(curve); }
  Ratio twice(const Ratio& p) const { return batchsig::twice(curve, p); }
  Ratio sum(const Ratio& p, const Ratio& q, const Column& difference) const {
    return differential_sum(curve, p, q, difference);
  }
};

template <class Line>
Rungs climb(const Line& line, const Ratio& base, std::span<const Int> scalars) {
  const size_t size = scalars.size();
  Ratio p = line.neutral(), q = base;
  Flags swapped(size), change(size);  // Where p is the upper rung.
  for (int bit = greatest_length(scalars); bit-- > 0;) {
    for (size_t i = 0; i < size; ++i) {
      change[i] = swapped[i] != scalars[i].bit(bit);
      swapped[i] ^= change[i];
    }
    const Ratio doubled = line.twice(select(change, q, p));
    q = line.sum(p, q, base.x);
    p = doubled;
  }
  return {select(swapped, q, p), select(swapped, p, q)};
}

}  // namespace

Rungs ladder(const Curve& curve, const Column& abscissa, std::span<const Int> scalars) {
  if (!curve.params.montgomery_scale.is_zero()) {
    const MontgomeryLine line(curve);
    const Column u = line.from_abscissa(abscissa);
    if (!any(is_zero(u))) {
      const auto [multiple, next] = climb(line, {u, curve.one}, scalars);
      return {line.to_abscissa(multiple), line.to_abscissa(next)};
    }
  }
  return climb(OwnLine{curve}, {abscissa, curve.one}, scalars);
}

Affine ladder_with_ordinate(const Curve& curve, const Affine& p, std::span<const Int> scalars) {
  const auto [multiple, next] = ladder(curve, p.abscissa, scalars);
  const Column x = multiple.x * inverse(multiple.z);
  const Column y = recover_ordinate(curve, p, x, next.x * inverse(next.z));
  // Where (k + 1) P is neutral, k P is -P. That covers a P of order 2.
  const Column opposite =
      curve.params.model == Model::kBinary ? p.abscissa + p.ordinate : -p.ordinate;
  return {x, select(is_zero(next.z), opposite, y), is_zero(multiple.z)};
}

}  // namespace batchsig
