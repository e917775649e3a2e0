// `SecretSums` for a one-lane prime field F: Straus's method with fixed windows, a scan of the
// whole table for each digit, and the complete formulas of Renes, Costello and Batina.
#pragma once

#include "agreement/secret_sum.hpp"
#include "field/prime_element.hpp"

namespace batchsig {

template <class F>
class SecretKernel final : public SecretSums {
 public:
  explicit SecretKernel(const CurveParams& curve)
      : field_(curve.modulus),
        inverse_exponent_(curve.modulus - 2),
        a_is_minus_three_(curve.a == curve.modulus - 3),
        a_(load(curve.a)),
        three_b_(times<3>(load(curve.b))) {}

  Mask abscissa(std::span<const SecretTerm> terms, Int& x) const override {
    field_.activate();
    int windows = 0;
    for (const SecretTerm& term : terms)
      windows = std::max(windows, windows_for(term.bits, kWidth));

    Secret<Point> sum;
    sum.value.y = field_.one();
    for (int window = windows; window-- > 0;) {
      for (int i = 0; i < kWidth && window + 1 < windows; ++i) sum.value = twice(sum.value);
      for (const SecretTerm& term : terms) {
        if (window >= windows_for(term.bits, kWidth)) continue;
        add_multiple(sum.value, term.table,
                     signed_digit(term.scalar.value, window * kWidth, kWidth));
      }
    }
    field_.to_words(sum.value.x * fermat_inverse(sum.value.z),
                    reinterpret_cast<i64*>(x.word.data()));
    return is_zero(sum.value.z) ^ 1;
  }

 private:
  static_assert(F::Lanes::kCount == 1);
  using Element = typename F::Element;
  static constexpr int kWidth = SecretTerm::kLayout.width;

  // (X : Y : Z) stands for (X/Z, Y/Z), and (0 : 1 : 0) is neutral.
  struct Point {
    Element x, y, z;
  };

  Element load(const Int& value) const {
    field_.activate();
    return field_.from_words(reinterpret_cast<const i64*>(value.word.data()));
  }

  // Hides from the compiler that a mask has only two values, so that it cannot branch on it.
  static Mask opaque(bool condition) {
    Mask mask = condition;
    __asm__("" : "+r"(mask));
    return mask;
  }

  void add_multiple(Point& p, const TableView& table, int digit) const {
    const int sign = digit >> 31, size = (digit ^ sign) - sign;
    const auto* entries = reinterpret_cast<const Element*>(table.rows);
    Element x{}, y{};
    for (int j = 0; j < 1 << (kWidth - 1); ++j) {
      const Mask wanted = opaque(j + 1 == size);
      x = select(wanted, entries[2 * table.step * j], x);
      y = select(wanted, entries[2 * table.step * j + 1], y);
    }
    y = negate_if(opaque(sign != 0), y);

    const Element xx = p.x * x, yy = p.y * y;
    const Point sum =
        finish(xx, yy, p.z, (p.x + p.y) * (x + y) - xx - yy, p.x + x * p.z, p.y + y * p.z);
    const Mask keep = opaque(size == 0);
    p = {select(keep, p.x, sum.x), select(keep, p.y, sum.y), select(keep, p.z, sum.z)};
  }

  Point twice(const Point& p) const {
    return finish(square(p.x), square(p.y), square(p.z), times<2>(p.x) * p.y, times<2>(p.x * p.z),
                  times<2>(p.y * p.z));
  }

  // The sum of two points, from xx = X1 X2, xy = X1 Y2 + X2 Y1, and the like.
  [[gnu::noinline]] Point finish(const Element& xx, const Element& yy, const Element& zz,
                                 const Element& xy, const Loose<F, 0, 4>& xz,
                                 const Loose<F, 0, 4>& yz) const {
    const Element azz = times_a(zz), s = times_a(xz) + three_b_ * zz;
    const Element u = times<3>(xx) + azz, w = times_a(xx - azz) + three_b_ * xz;
    return {xy * (yy - s) - yz * w, (yy + s) * (yy - s) + u * w, yz * (yy + s) + xy * u};
  }

  template <class T>
  BATCHSIG_INLINE Element times_a(const T& x) const {
    if (a_is_minus_three_) return x - times<4>(x);
    return a_ * x;
  }

  Element fermat_inverse(const Element& z) const {
    Element power = field_.one();
    for (int bit = inverse_exponent_.bits(); bit-- > 0;) {
      power = square(power);
      if (inverse_exponent_.bit(bit)) power = power * z;
    }
    return power;
  }

  F field_;
  Int inverse_exponent_;
  bool a_is_minus_three_;
  Element a_, three_b_;
};

}  // namespace batchsig
