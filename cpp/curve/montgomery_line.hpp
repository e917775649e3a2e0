// The line on which Montgomery's cheap formulas work: u on the Montgomery form of a prime curve, or
// simply x on a binary one.
#pragma once

#include "curve/line.hpp"

namespace batchsig {

class MontgomeryLine {
 public:
  // Throws if the curve has no such form.
  explicit MontgomeryLine(const Curve& curve);

  // Between the curve's abscissas and this line. The neutral element must not be passed in.
  Column from_abscissa(const Column& abscissa) const;
  Ratio to_abscissa(const Ratio& p) const;

  Ratio neutral() const { return {curve_.one, curve_.zero}; }
  // On a prime curve, each of these takes 3M + 2S.
  Ratio twice(const Ratio& p) const;
  // The difference must not be 0, which belongs to a point of order 2.
  Ratio sum(const Ratio& p, const Ratio& q, const Column& difference) const;

 private:
  const Curve& curve_;
  Column quarter_, third_, scale_;  // (A + 2)/4 and A/3.
};

}  // namespace batchsig
