// Arithmetic on abscissas alone, in projective form. It runs on the quadratic twist just as well,
// so it never shows that an abscissa belongs to the curve.
#pragma once

#include "curve/curve.hpp"

namespace batchsig {

// The abscissa x/z. Infinity, which is neutral except on an Edwards curve, has z = 0.
struct Ratio {
  Column x, z;
};

inline Ratio select(const Flags& flags, const Ratio& yes, const Ratio& no) {
  return {select(flags, yes.x, no.x), select(flags, yes.z, no.z)};
}

Ratio neutral_ratio(const Curve& curve);

Ratio twice(const Curve& curve, const Ratio& p);

// p + q, given the abscissa of p - q.
Ratio differential_sum(const Curve& curve, const Ratio& p, const Ratio& q,
                       const Column& difference);

// The ordinate of q, from p and the abscissas of q and q + p, none of them infinite.
Column recover_ordinate(const Curve& curve, const Affine& p, const Column& q, const Column& sum);

}  // namespace batchsig
