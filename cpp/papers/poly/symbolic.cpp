#include "papers/poly/symbolic.hpp"

namespace batchsig {
namespace {

using View = std::span<const std::optional<Column>>;

bool is_absent(View a) {
  return std::ranges::none_of(a, [](const auto& c) { return c.has_value(); });
}

Coefficients plus(View a, View b) {
  Coefficients sum(a.begin(), a.end());
  for (size_t i = 0; i < b.size(); ++i) {
    if (const auto& term = b[i]) sum[i] = sum[i] ? *sum[i] + *term : *term;
  }
  return sum;
}

Coefficients minus(View a, View b) {
  Coefficients difference(a.begin(), a.end());
  for (size_t i = 0; i < b.size(); ++i) {
    if (const auto& term = b[i]) difference[i] = difference[i] ? *difference[i] - *term : -*term;
  }
  return difference;
}

Coefficients scaled(Coefficients a, const Column& factor) {
  for (auto& c : a) {
    if (c) c = *c * factor;
  }
  return a;
}

// An element is u + v z, where z is its last symbol.
struct Halves {
  View u, v;

  explicit Halves(View a) : u(a.first(a.size() / 2)), v(a.last(a.size() / 2)) {}
};

Coefficients join(Coefficients u, View v) {
  u.insert(u.end(), v.begin(), v.end());
  return u;
}

size_t last_symbol(View a) { return static_cast<size_t>(std::countr_zero(a.size())) - 1; }

}  // namespace

Symbolic operator+(const Symbolic& a, const Symbolic& b) {
  return {a.ring, plus(a.coefficients, b.coefficients)};
}

Symbolic operator-(const Symbolic& a, const Symbolic& b) {
  return {a.ring, minus(a.coefficients, b.coefficients)};
}

Symbolic operator-(const Symbolic& a) {
  return {a.ring, minus(Coefficients(a.coefficients.size()), a.coefficients)};
}

Symbolic operator*(const Symbolic& a, const Symbolic& b) {
  return {a.ring, a.ring->multiply(a.coefficients, b.coefficients)};
}

SymbolRing::SymbolRing(const Curve& curve, std::span<const Column> abscissas)
    : curve(curve),
      binary_(curve.params.model == Model::kBinary),
      abscissas_(abscissas.begin(), abscissas.end()) {
  for (const Column& abscissa : abscissas) f_.push_back(curve.quadratic(abscissa));
}

Symbolic SymbolRing::monomial(size_t index, const Column& value) const {
  Symbolic a{this, Coefficients(size_t{1} << symbols())};
  a.coefficients[index] = value;
  return a;
}

Symbolic SymbolRing::embed(const Symbolic& a, size_t first) const {
  Symbolic wide{this, Coefficients(size_t{1} << symbols())};
  for (size_t i = 0; i < a.coefficients.size(); ++i)
    wide.coefficients[i << first] = a.coefficients[i];
  return wide;
}

// Karatsuba's method on the last symbol, unless a half is absent.
Coefficients SymbolRing::multiply(View a, View b) const {
  if (is_absent(a) || is_absent(b)) return Coefficients(a.size());
  if (a.size() == 1) return {a[0].value() * b[0].value()};
  const Halves p(a), q(b);
  const Coefficients uu = multiply(p.u, q.u), vv = multiply(p.v, q.v);
  const Coefficients cross = is_absent(uu) || is_absent(vv)
                                 ? plus(multiply(p.u, q.v), multiply(p.v, q.u))
                                 : minus(multiply(plus(p.u, p.v), plus(q.u, q.v)), plus(uu, vv));
  return join(plus(uu, scaled(vv, f_[last_symbol(a)])), binary_ ? plus(cross, vv) : cross);
}

// Puts the other root in the place of the last symbol.
Coefficients SymbolRing::conjugate(Coefficients a) const {
  const auto [u, v] = Halves(a);
  if (binary_) return join(plus(u, v), v);
  return join({u.begin(), u.end()}, minus(Coefficients(v.size()), v));
}

// a times its conjugate, which has one symbol fewer.
Coefficients SymbolRing::down(const Coefficients& a) const {
  const auto [u, v] = Halves(a);
  return minus(binary_ ? multiply(u, plus(u, v)) : multiply(u, u),
               scaled(multiply(v, v), f_[last_symbol(a)]));
}

Column SymbolRing::norm(const Symbolic& a) const {
  Coefficients c = a.coefficients;
  while (c.size() > 1) c = down(c);
  return c[0].value_or(curve.zero);
}

Coefficients SymbolRing::invert(const Coefficients& a, Flags& degenerate) const {
  if (a.size() == 1) {
    const Column value = a[0].value_or(curve.zero).with_size(degenerate.size());
    degenerate = degenerate | is_zero(value);
    return {inverse(value)};
  }
  const auto [u, v] = Halves(a);
  const Coefficients absent(v.size());
  if (is_absent(v)) return join(invert({u.begin(), u.end()}, degenerate), absent);
  return multiply(conjugate(a), join(invert(down(a), degenerate), absent));
}

Symbolic SymbolRing::divide(const Fraction<Symbolic, Symbolic>& fraction, Flags& degenerate) const {
  return fraction.numerator * Symbolic{this, invert(fraction.denominator.coefficients, degenerate)};
}

Column SymbolRing::evaluate(const Symbolic& a, std::span<const Column> roots) const {
  Coefficients c = a.coefficients;
  while (c.size() > 1) {
    const auto [u, v] = Halves(c);
    c = plus(u, scaled({v.begin(), v.end()}, roots[last_symbol(c)]));
  }
  return c[0].value_or(curve.zero);
}

Pair<Symbolic> SymbolRing::add(const Pair<Symbolic>& p, const Pair<Symbolic>& q,
                               Flags& degenerate) const {
  const Symbolic a = constant(curve.a);
  if (curve.params.model == Model::kEdwards) {
    const EdwardsLaw<Symbolic> law{a, constant(curve.b), constant(curve.one)};
    const auto [x, y] = law.sum({p.y, p.x}, {q.y, q.x});
    return {divide(y, degenerate), divide(x, degenerate)};
  }
  const Symbolic slope = divide(chord(p, q), degenerate);
  return binary_ ? BinaryLaw<Symbolic>{a}.sum(slope, p, q.x)
                 : WeierstrassLaw<Symbolic>{a}.sum(slope, p, q.x);
}

Pair<Symbolic> SymbolRing::sum_of_points(const Affine* start, Flags& degenerate) const {
  std::optional<Pair<Symbolic>> sum;
  if (start != nullptr) sum = {constant(start->abscissa), constant(start->ordinate)};
  for (size_t i = 0; i < symbols(); ++i) {
    const Symbolic x = constant(abscissas_[i]);
    Symbolic y = binary_ ? x * symbol(i) : symbol(i);
    if (start != nullptr) y = binary_ ? x + y : -y;
    sum = sum ? add(*sum, {x, y}, degenerate) : Pair<Symbolic>{x, y};
  }
  return sum.value();
}

// Bit i of the index stands for z_1 z_(i+2) with the squares of z_1 dropped; or, on a binary curve,
// for z_1 + z_(i+2).
Symbolic SymbolRing::even_basis(size_t index) const {
  if (!binary_) return monomial(index << 1 | (std::popcount(index) & 1), curve.one);
  Symbolic product = constant(curve.one);
  for (size_t i = 1; i < symbols(); ++i) {
    if (index >> (i - 1) & 1) product = product * (symbol(0) + symbol(i));
  }
  return product;
}

Coefficients SymbolRing::even_coordinates(const Symbolic& a) const {
  Coefficients coordinates(a.coefficients.size() / 2);
  for (size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i] = a.coefficients[i << 1 | (binary_ ? 0 : std::popcount(i) & 1)];
  }
  return coordinates;
}

}  // namespace batchsig
