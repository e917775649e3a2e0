// Polynomials in one variable, a different one in each position of the columns.
//
// A degree is always the formal one: a leading coefficient may be zero in some positions.
#pragma once

#include "papers/poly/coefficients.hpp"

namespace batchsig {

using Poly = Coefficients;  // From the constant term up. Never empty.

inline size_t degree(const Run& a) { return a.size() - 1; }

Poly operator*(const Run& a, const Run& b);
inline Poly operator-(const Poly& a) { return Poly(a, 1) - a; }
inline Poly square(const Run& a) { return a * a; }

// The determinant of Sylvester's matrix for the formal degrees.
Column resultant(const Poly& f, const Poly& g);

}  // namespace batchsig
