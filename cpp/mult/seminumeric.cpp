#include "mult/seminumeric.hpp"

#include "curve/affine_law.hpp"

namespace batchsig {
namespace {

constexpr int kWidth = 4;

struct Point : Pair<Column> {
  Flags neutral;
};

Point select(const Flags& flags, const Point& yes, const Point& no) {
  if (!any(flags)) return no;
  return {{select(flags, yes.x, no.x), select(flags, yes.y, no.y)},
          (flags & yes.neutral) | (~flags & no.neutral)};
}

// A group in affine coordinates, right for all points. The positions share each inversion.
template <class Law>
struct ChordAndTangent {
  Law law;

  Point twice(const Point& p) const {
    const auto [numerator, denominator] = law.tangent(p);
    return {law.sum(numerator * inverse(denominator), p, p.x), p.neutral | is_zero(denominator)};
  }

  Point sum(const Point& p, const Point& q) const {
    const auto [numerator, denominator] = chord(p, q);
    Point r{law.sum(numerator * inverse(denominator), p, q.x), is_zero(denominator)};
    const Flags same_x = r.neutral & ~(p.neutral | q.neutral);
    if (any(same_x)) r = select(same_x & is_zero(numerator), twice(p), r);
    return select(p.neutral, q, select(q.neutral, p, r));
  }
};

struct EdwardsGroup {
  EdwardsLaw<Column> law;

  static Point divide(const Pair<Fraction<Column, Column>>& p, const Flags& neutral) {
    const Column shared = inverse(p.x.denominator * p.y.denominator);
    return {{p.x.numerator * p.y.denominator * shared, p.y.numerator * p.x.denominator * shared},
            neutral};
  }

  Point twice(const Point& p) const { return divide(law.twice(p), p.neutral); }

  Point sum(const Point& p, const Point& q) const {
    return select(p.neutral, q, select(q.neutral, p, divide(law.sum(p, q), p.neutral)));
  }
};

template <class G>
Point negate_where(const G& group, const Flags& flags, const Point& p) {
  return select(flags, {group.law.negative(p), p.neutral}, p);
}

template <class G>
Point by_windows(const G& group, const Point& base, std::span<const Int> scalars) {
  const size_t size = scalars.size();
  std::vector<Point> table{{base, Flags(size, 1)}, base, group.twice(base)};
  while (table.size() <= 1U << (kWidth - 1)) table.push_back(group.sum(table.back(), base));
  std::vector<Column> xs, ys;
  for (const Point& entry : table) {
    xs.push_back(entry.x);
    ys.push_back(entry.y);
  }

  Point sum = table[0];
  const int windows = windows_for(greatest_length(scalars), kWidth);
  for (int window = windows; window-- > 0;) {
    Indices multiples(size);
    Flags negative(size), neutral(size);
    for (size_t i = 0; i < size; ++i) {
      const int digit = signed_digit(scalars[i], window * kWidth, kWidth);
      multiples[i] = std::abs(digit);
      negative[i] = digit < 0;
      neutral[i] = table[multiples[i]].neutral[i];
    }
    for (int i = 0; i < kWidth && window + 1 < windows; ++i) sum = group.twice(sum);
    const Point entry{{pick(xs, multiples), pick(ys, multiples)}, neutral};
    sum = group.sum(sum, negate_where(group, negative, entry));
  }
  return sum;
}

// Squaring y = k + h z, where z^2 = z + f, gives the Frobenius step (h, k) -> (h^2, k^2 + f h^2).
template <class G>
Point by_frobenius(const G& group, const Point& base, const Column& f, const Koblitz& koblitz,
                   std::span<const Int> scalars) {
  const size_t size = scalars.size();
  std::vector<Flags> absent, negative;
  for (size_t i = 0; i < size; ++i) {
    for (const auto [position, value] : koblitz.plain_expansion(scalars[i])) {
      absent.resize(std::max<size_t>(absent.size(), position + 1), Flags(size, 1));
      negative.resize(absent.size(), Flags(size));
      absent[position][i] = 0;
      negative[position][i] = value < 0;
    }
  }
  Point sum{base, Flags(size, 1)};
  for (size_t position = absent.size(); position-- > 0;) {
    sum.x = square(sum.x);
    sum.y = square(sum.y) + f * sum.x;
    sum = group.sum(sum, negate_where(group, negative[position], {base, absent[position]}));
  }
  return sum;
}

}  // namespace

Affine multiply_seminumeric(const Multiplier& multiplier, const Column& abscissa,
                            std::span<const Int> scalars, bool in_subgroup) {
  const Curve& curve = multiplier.curve;
  const size_t size = scalars.size();
  const Column f = curve.quadratic(abscissa);
  const Flags none(size);

  if (curve.params.model == Model::kEdwards) {
    // (k, h) lies on -f k^2 + h^2 = 1 + d f k^2 h^2.
    const EdwardsGroup twist{{-f, curve.b * f, curve.one}};
    const Point p = by_windows(twist, {{curve.one.with_size(size), abscissa}, none}, scalars);
    return {select(p.neutral, curve.one, p.y), select(p.neutral, curve.zero, p.x), none};
  }

  if (curve.params.model == Model::kBinary) {
    // (h, k) lies on k^2 + h k = h^3 + (a + f) h^2 + b.
    const ChordAndTangent<BinaryLaw<Column>> twist{{curve.a + f}};
    const Point base{{abscissa, curve.zero.with_size(size)}, none};
    const auto& koblitz = multiplier.koblitz();
    // Lanes add at almost every position of a tau-NAF, so it pays only for a long scalar.
    const bool frobenius = koblitz && in_subgroup &&
                           (size == 1 || 5 * greatest_length(scalars) > 4 * curve.params.n.bits());
    const Point p = frobenius ? by_frobenius(twist, base, f, *koblitz, scalars)
                              : by_windows(twist, base, scalars);
    return {p.x, p.y, p.neutral};
  }

  // (f h, f^2 k) lies on Y^2 = X^3 + a f^2 X + b f^3. Where f = 0, R has order 2, and so has (r,
  // 0).
  const Flags order_two = is_zero(f);
  const Column scale = select(order_two, curve.one, f), unscale = inverse(scale);
  const ChordAndTangent<WeierstrassLaw<Column>> twist{{curve.a * square(scale)}};
  const Point p = by_windows(twist, {{scale * abscissa, square(f)}, none}, scalars);
  return {p.x * unscale, p.y * square(unscale), p.neutral};
}

Column substitute_root(const Curve& curve, const Affine& pair, const Column& z) {
  return curve.params.model == Model::kBinary ? pair.ordinate + pair.abscissa * z
                                              : pair.ordinate * z;
}

}  // namespace batchsig
