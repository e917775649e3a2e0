// Division, and the extended Euclidean algorithm, whole or stopped early.
#pragma once

#include "support/int.hpp"

namespace batchsig {

struct Division {
  Int quotient, remainder;
};

// Takes one step for each set bit of the quotient.
Division divide(Int a, const Int& b);

// A remainder of Euclid's algorithm on (m, a), and the signed t with remainder = t a (mod m).
struct EuclidRow {
  Int remainder, multiplier;
};

// The first row whose remainder is below `bound`, which may be (a, 1), and the row before it.
// The two multipliers are coprime, and neither exceeds m / bound in size.
struct EuclidRows {
  EuclidRow previous, last;
};

// For a < m and bound >= 1.
EuclidRows truncated_euclid(const Int& m, const Int& a, const Int& bound);

// For a prime m and 0 < a < m.
Int invert_mod(const Int& a, const Int& m);

// The least x with x^2 >= a.
Int ceil_sqrt(const Int& a);

}  // namespace batchsig
