#include "curve/montgomery_line.hpp"

#include <stdexcept>

namespace batchsig {

MontgomeryLine::MontgomeryLine(const Curve& curve) : curve_(curve) {
  if (curve.params.model == Model::kBinary) return;
  if (curve.params.montgomery_a.is_zero()) throw std::invalid_argument("no Montgomery form");
  const Column a = curve.constant(curve.params.montgomery_a);
  const Column twelfth = inverse(times<12>(curve.one));
  quarter_ = (a + times<2>(curve.one)) * times<3>(twelfth);
  third_ = a * times<4>(twelfth);
  scale_ = curve.constant(curve.params.montgomery_scale);
}

Column MontgomeryLine::from_abscissa(const Column& abscissa) const {
  if (curve_.params.model == Model::kBinary) return abscissa;
  if (curve_.params.model == Model::kWeierstrass) return abscissa * inverse(scale_) - third_;
  return (curve_.one + abscissa) * inverse(curve_.one - abscissa);
}

Ratio MontgomeryLine::to_abscissa(const Ratio& p) const {
  if (curve_.params.model == Model::kBinary) return p;
  if (curve_.params.model == Model::kWeierstrass) return {scale_ * (p.x + third_ * p.z), p.z};
  return {p.x - p.z, p.x + p.z};
}

Ratio MontgomeryLine::twice(const Ratio& p) const {
  if (curve_.params.model == Model::kBinary) return batchsig::twice(curve_, p);
  const Column plus = square(p.x + p.z), minus = square(p.x - p.z), cross = plus - minus;
  return {plus * minus, cross * (minus + quarter_ * cross)};
}

Ratio MontgomeryLine::sum(const Ratio& p, const Ratio& q, const Column& difference) const {
  if (curve_.params.model == Model::kBinary) return differential_sum(curve_, p, q, difference);
  const Column left = (p.x - p.z) * (q.x + q.z), right = (p.x + p.z) * (q.x - q.z);
  return {square(left + right), difference * square(left - right)};
}

}  // namespace batchsig
