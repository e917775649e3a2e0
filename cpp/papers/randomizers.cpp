#include "papers/randomizers.hpp"

#include "papers/rootless/ladder.hpp"
#include "papers/rootless/seminumeric.hpp"

namespace batchsig {

Points multiply_points(const Multiplier& multiplier, Randomizer randomizer,
                       std::span<const Ref> points, std::span<const Int> k, bool in_subgroup) {
  const Curve& curve = multiplier.curve;
  if (randomizer == Randomizer::kLadder) {
    return curve.pack(ladder_with_ordinate(curve, curve.unpack(points), k));
  }
  if (randomizer == Randomizer::kSeminumeric) {
    const Affine p = curve.unpack(points);
    Affine multiple = multiply_seminumeric(multiplier, p.abscissa, k, in_subgroup);
    multiple.ordinate = substitute_root(curve, multiple, curve.root_of(p));
    return curve.pack(multiple);
  }
  if (in_subgroup) return multiplier.multiply({}, k, points);
  const Tables tables(curve, points, Layout::for_one_use(curve.costs, greatest_length(k)));
  return multiplier.combine({}, {{tables.layout(), tables.views(), k}});
}

Ints multiply_abscissas(const Multiplier& multiplier, Randomizer randomizer,
                        std::span<const Int> abscissas, std::span<const Int> k, bool in_subgroup) {
  const Curve& curve = multiplier.curve;
  const Column x(curve.field(), abscissas);
  if (randomizer == Randomizer::kSeminumeric) {
    return curve.abscissas(multiply_seminumeric(multiplier, x, k, in_subgroup));
  }
  if (randomizer == Randomizer::kNumeric) {
    const Points points = curve.pack(x, curve.lift(x, Flags(x.size())).ordinate);
    const Points multiples = multiply_points(multiplier, randomizer, points.refs(), k, in_subgroup);
    return curve.abscissas(curve.unpack(multiples.refs()));
  }
  const Ratio multiple = ladder(curve, x, k).multiple;
  return curve.abscissas({multiple.x * inverse(multiple.z), {}, is_zero(multiple.z)});
}

}  // namespace batchsig
