#include "curve/line.hpp"

namespace batchsig {

Ratio neutral_ratio(const Curve& curve) {
  return {curve.one, curve.params.model == Model::kEdwards ? curve.one : curve.zero};
}

Ratio twice(const Curve& curve, const Ratio& p) {
  const Column xx = square(p.x), zz = square(p.z);
  switch (curve.params.model) {
    case Model::kWeierstrass: {
      // ((x^2 - a)^2 - 8 b x) / (4 (x^3 + a x + b))
      const Column azz = curve.a * zz, bzz = times<4>(curve.b) * zz, xz = times<2>(p.x * p.z);
      return {square(xx - azz) - xz * bzz, times<2>(xz) * (xx + azz) + bzz * zz};
    }
    case Model::kEdwards: {
      // (d y^4 + 2 y^2 - 1) / (1 + 2 d y^2 - d y^4)
      const Column outer = curve.b * square(xx) - square(zz), middle = times<2>(xx * zz);
      return {outer + middle, curve.b * middle - outer};
    }
    case Model::kBinary:
      break;
  }
  // x^2 + b/x^2
  return {square(xx) + curve.b * square(zz), xx * zz};
}

// Each case gives x(p + q) + x(p - q), as a fraction. Unlike the product, it is right if x = 0.
Ratio differential_sum(const Curve& curve, const Ratio& p, const Ratio& q,
                       const Column& difference) {
  const Column left = p.x * q.z, right = q.x * p.z;
  Ratio both;
  if (curve.params.model == Model::kBinary) {
    both = {left * right, square(left + right)};
  } else {
    const Column xx = p.x * q.x, zz = p.z * q.z;
    if (curve.params.model == Model::kWeierstrass) {
      both = {times<2>((left + right) * (xx + curve.a * zz) + times<2>(curve.b) * square(zz)),
              square(left - right)};
    } else {
      both = {times<2>(curve.one + curve.b) * xx * zz,
              square(zz) + curve.b * (square(left) + square(right) - square(xx))};
    }
  }
  return {both.x - difference * both.z, both.z};
}

Column recover_ordinate(const Curve& curve, const Affine& p, const Column& q, const Column& sum) {
  const Column &x = p.abscissa, &y = p.ordinate, product = x * q;
  switch (curve.params.model) {
    case Model::kWeierstrass:  // Okeya and Sakurai.
      return (times<2>(curve.b) + (curve.a + product) * (x + q) - sum * square(x - q)) *
             inverse(times<2>(y));
    case Model::kEdwards:  // The addition law, solved for the product of the ordinates.
      return (sum - product) * inverse((curve.one + curve.b * product * sum) * y);
    case Model::kBinary:  // Lopez and Dahab.
      break;
  }
  return (q + x) * ((q + x) * (sum + x) + square(x) + y) * inverse(x) + y;
}

}  // namespace batchsig
