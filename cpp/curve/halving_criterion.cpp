#include "curve/halving_criterion.hpp"

namespace batchsig {

bool HalvingCriterion::suits(const Curve& curve) {
  const CurveParams& params = curve.params;
  return params.model == Model::kEdwards && params.cofactor == 8 &&
         params.modulus.window(0, 3) == 5 && !params.montgomery_a.is_zero();
}

HalvingCriterion::HalvingCriterion(const Curve& curve)
    : curve_(curve),
      a_(curve.constant(curve.params.montgomery_a)),
      e_(a_ + curve.constant(2)),
      scale_(curve.constant(curve.root(-e_).values()[0])),
      slope_(curve.constant(curve.root(e_).values()[0]) + curve.constant(2)) {
  // The slopes are sqrt(e) +- 2. The right one has f(0, 0) = -slope^2 e a fourth power.
  if (!is_fourth_power(-(square(slope_) * e_))[0]) slope_ = slope_ - curve.constant(4);
}

// Zero is none.
Flags HalvingCriterion::is_fourth_power(const Column& x) const {
  return equal(power(x, curve_.params.modulus >> 2), curve_.one);
}

// Of the points of order up to 8, each has no w or gives f = 0 or no fourth power; the inverse of
// zero is zero. For all other points, no denominator vanishes.
Flags HalvingCriterion::in_subgroup(std::span<const Ref> points) const {
  const auto [y, x, unused] = curve_.unpack(points);
  const Column u = (curve_.one + y) * inverse(curve_.one - y), w = curve_.root(u);
  // (X, Y) on Y^2 = X (X - A - 2) (X - A + 2) goes to the point by the isogeny of degree 2.
  const Column X = a_ + times<2>(u + scale_ * w * inverse(x)), Y = times<2>(X * w);
  // f = tangent^2 / vertical, times a fourth power.
  const Column vertical = X - e_, tangent = Y - slope_ * vertical;
  const Column f = square(tangent * vertical) * vertical;
  return (curve_.is_root(w, u) & is_fourth_power(f)) | equal(y, curve_.one);
}

}  // namespace batchsig
