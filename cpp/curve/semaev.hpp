// Semaev's third summation polynomial, over any commutative ring T.
#pragma once

namespace batchsig {

// a Y^2 + b Y + c
template <class T>
struct Quadratic {
  T a, b, c;
};

// f_3(p, q, Y) of y^2 = x^3 + a x + b. Its roots are the abscissas of the sum and the difference.
template <class T>
Quadratic<T> weierstrass_f3(const T& p, const T& q, const T& a, const T& b) {
  const T sum = p + q, product = p * q, two_b = b + b, half = sum * (product + a) + two_b;
  return {square(p - q), -(half + half), square(product - a) - sum * (two_b + two_b)};
}

}  // namespace batchsig
