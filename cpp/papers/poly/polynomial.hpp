// Polynomials in one variable, a different one in each position of the columns.
//
// A degree is always the formal one: a leading coefficient may be zero in some positions.
#pragma once

#include "field/column.hpp"

namespace batchsig {

struct Poly {
  std::vector<Column> coefficients;  // From the constant term up. Never empty.

  explicit Poly(std::vector<Column> from_constant_up) : coefficients(std::move(from_constant_up)) {}
  Poly(const Column& constant) : coefficients{constant} {}  // NOLINT(google-explicit-constructor)

  size_t degree() const { return coefficients.size() - 1; }
  const Column& leading() const { return coefficients.back(); }
};

Poly operator+(const Poly& a, const Poly& b);
Poly operator-(const Poly& a, const Poly& b);
Poly operator*(const Poly& a, const Poly& b);
inline Poly square(const Poly& a) { return a * a; }

// The determinant of Sylvester's matrix for the formal degrees, in `size` positions.
Column resultant(Poly a, Poly b, size_t size);

}  // namespace batchsig
