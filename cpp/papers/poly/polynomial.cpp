#include "papers/poly/polynomial.hpp"

#include "support/flags.hpp"

namespace batchsig {

Poly operator+(const Poly& a, const Poly& b) {
  if (a.degree() < b.degree()) return b + a;
  Poly sum = a;
  for (size_t i = 0; i <= b.degree(); ++i) {
    sum.coefficients[i] = a.coefficients[i] + b.coefficients[i];
  }
  return sum;
}

Poly operator-(const Poly& a, const Poly& b) {
  Poly difference = a;
  std::vector<Column>& c = difference.coefficients;
  for (size_t i = 0; i <= b.degree(); ++i) {
    if (i <= a.degree()) {
      c[i] = c[i] - b.coefficients[i];
    } else {
      c.push_back(-b.coefficients[i]);
    }
  }
  return difference;
}

Poly operator*(const Poly& a, const Poly& b) {
  std::vector<Column> c;
  for (size_t i = 0; i <= a.degree(); ++i) {
    for (size_t j = 0; j <= b.degree(); ++j) {
      const Column term = a.coefficients[i] * b.coefficients[j];
      if (i + j < c.size()) {
        c[i + j] = c[i + j] + term;
      } else {
        c.push_back(term);
      }
    }
  }
  return Poly(c);
}

namespace {

Poly gather(Poly a, const Indices& positions) {
  for (Column& c : a.coefficients) c = c.gather(positions);
  return a;
}

// Euclid's steps differ between the positions that are flagged and the others, so they part ways.
Column resultant_in_two_parts(const Poly& a, const Poly& b, const Flags& flags) {
  std::vector<Column> parts;
  Indices places(flags.size());
  u32 place = 0;
  for (const Indices& positions : {where(flags), where(~flags)}) {
    parts.push_back(resultant(gather(a, positions), gather(b, positions), positions.size()));
    for (const u32 position : positions) places[position] = place++;
  }
  return concatenate(parts).gather(places);
}

}  // namespace

// With m = deg a and n = deg b:
//   Res(a, b) = (-1)^(m n) Res(b, a)
//   Res(a, b) = lead(a) Res(a, b less its leading term)      if that term is zero
//   Res(b, a) = lead(b)^(m - n + 1) Res(b, a mod b)          otherwise, for m >= n
Column resultant(Poly a, Poly b, size_t size) {
  Column factor = Column::constant(a.leading().field(), 1).with_size(size);
  while (b.degree() > 0) {
    const size_t m = a.degree(), n = b.degree();
    if (m >= n) {
      const Flags vanishes = is_zero(b.leading().with_size(size));
      if (any(vanishes)) {
        if (any(~vanishes)) return factor * resultant_in_two_parts(a, b, vanishes);
        factor = factor * a.leading();
        b.coefficients.pop_back();
        continue;
      }
      const Column lead_inverse = inverse(b.leading());
      while (a.degree() >= n) {
        const Column quotient = a.leading() * lead_inverse;
        a.coefficients.pop_back();
        Column* top = &a.coefficients[a.coefficients.size() - n];
        for (size_t i = 0; i < n; ++i) top[i] = top[i] - quotient * b.coefficients[i];
        factor = factor * b.leading();
      }
    }
    if (m * n % 2 == 1) factor = -factor;
    std::swap(a, b);
  }
  return a.degree() == 0 ? factor : factor * power(b.leading(), a.degree());
}

}  // namespace batchsig
