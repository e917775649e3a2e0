// Doubling and differential addition on abscissas X/Z, over the field type F. They hold on the
// quadratic twist too.
//
// `sum(p, q, d)` is p + q, given the abscissa d of p - q. `twice_or_sum` is 2 p in the given lanes
// and that sum in the others, for the price of one: the two share their multiplications.
#pragma once

#include "curve/params.hpp"
#include "field/compact.hpp"

namespace batchsig {

// y^2 = x^3 + a x + b: 6M + 3S to double, and 8M + 2S to add.
template <class F>
class WeierstrassFormulas {
 public:
  using Element = typename F::Element;
  using Point = Two<Element>;

  template <class Load>
  WeierstrassFormulas(const CurveParams& curve, const Load& load)
      : a_(load(curve.a)), four_b_(times<2>(times<2>(load(curve.b)))) {}

  static Point point(const Element& x, const Element& z) { return {x, z}; }
  static Two<Element> ratio(const Point& p) { return p; }

  // ((x^2 - a)^2 - 8 b x) / (4 (x^3 + a x + b))
  Point twice(const Point& p) const {
    const auto& [x, z] = p;
    const auto xx = sqr(x), zz = sqr(z), azz = mul(zz, a_), bzz = mul(zz, four_b_);
    const auto xz = times<2>(mul(x, z));
    return {sqr(xx - azz) - mul(xz, bzz), times<2>(mul(xz, xx + azz)) + mul(bzz, zz)};
  }

  // From x(p + q) + x(p - q). Unlike their product, that serves for d = 0 too.
  Point sum(const Point& p, const Point& q, const Element& d) const {
    const auto left = mul(p.first, q.second), right = mul(q.first, p.second);
    const auto xx = mul(p.first, q.first), zz = mul(p.second, q.second), z = sqr(left - right);
    return {times<2>(mul(left + right, xx + mul(zz, a_))) + mul(sqr(zz), four_b_) - mul(z, d), z};
  }

 private:
  Element a_, four_b_;
};

// v^2 = u^3 + A u^2 + u: 3M + 2S for each operation. d must not be 0.
template <class F>
class MontgomeryFormulas {
 public:
  using Element = typename F::Element;
  // X + Z and X - Z.
  using Point = Two<decltype(Element{} + Element{}), decltype(Element{} - Element{})>;

  template <class Load>
  MontgomeryFormulas(const CurveParams& curve, const Load& load)
      : quarter_(load(half(half(curve.montgomery_a + 2, curve.modulus), curve.modulus))) {}

  template <class T>
  BATCHSIG_INLINE static Point point(const T& x, const T& z) {
    return {x + z, x - z};
  }

  static Two<Element> ratio(const Point& p) { return {p.first + p.second, p.first - p.second}; }

  Point twice(const Point& p) const {
    const auto left = sqr(p.first), right = sqr(p.second);
    const auto cross = left - right;
    return point(mul(left, right), mul(cross, right + mul(cross, quarter_)));
  }

  [[gnu::noinline]] Point sum(const Point& p, const Point& q, const Element& d) const {
    const auto left = mul(q.second, p.first), right = mul(p.second, q.first);
    return point(sqr(left + right), mul(sqr(left - right), d));
  }

  Point twice_or_sum(Mask doubling, const Point& p, const Point& q, const Element& d) const {
    const auto left = mul(p.first, select(doubling, p.first, q.second));
    const auto right = mul(p.second, select(doubling, p.second, q.first));
    const auto total = left + right;
    const auto cross = left - right;
    const auto scaled = mul(cross, select(doubling, quarter_, cross));
    return point(mul(select(doubling, left, total), select(doubling, right, total)),
                 mul(select(doubling, cross, d), select(doubling, right + scaled, scaled)));
  }

 private:
  static Int half(const Int& x, const Int& p) { return (x.bit(0) ? x + p : x) >> 1; }

  Element quarter_;  // (A + 2)/4
};

// y^2 + x y = x^3 + a x^2 + b, after Lopez and Dahab: 2M + 4S to double, and 4M + 1S to add.
template <class F>
class BinaryFormulas {
 public:
  using Element = typename F::Element;
  using Point = Two<Element>;

  template <class Load>
  BinaryFormulas(const CurveParams& curve, const Load& load)
      : b_(load(curve.b)), b_is_one_(curve.b == 1) {}

  static Point point(const Element& x, const Element& z) { return {x, z}; }
  static Two<Element> ratio(const Point& p) { return p; }

  // x^2 + b/x^2
  Point twice(const Point& p) const {
    const Element xx = square(p.first), zz = square(p.second);
    return {b_is_one_ ? square(xx + zz) : square(xx) + b_ * square(zz), xx * zz};
  }

  [[gnu::noinline]] Point sum(const Point& p, const Point& q, const Element& d) const {
    const Element left = p.first * q.second, right = p.second * q.first, z = square(left + right);
    return {left * right + d * z, z};
  }

  Point twice_or_sum(Mask doubling, const Point& p, const Point& q, const Element& d) const {
    const Element left = p.first * select(doubling, p.first, q.second);
    const Element right = p.second * select(doubling, p.second, q.first);
    const Element both = left * right, squared = square(select(doubling, right, left + right));
    return {select(doubling, square(left), both) + select(doubling, b_, d) * squared,
            select(doubling, both, squared)};
  }

 private:
  Element b_;
  bool b_is_one_;
};

}  // namespace batchsig
