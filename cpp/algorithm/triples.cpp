#include "algorithm/triples.hpp"

#include "algorithm/merged.hpp"
#include "curve/semaev.hpp"

namespace batchsig {
namespace {

constexpr size_t kSampleOfTriples = 64;

// An abscissa, and the square of the ordinate that would go with it.
struct Unsigned {
  Column x, yy;

  Unsigned(const Curve& curve, const Column& x) : x(x), yy(curve.quadratic(x)) {}
};

// The ordinates of two points whose sum is (x, y). Their line has the slope m, where m^2 is the sum
// of the three abscissas, and each has (y_i + y)^2 = m^2 (x - x_i)^2.
std::pair<Column, Column> split_sum(const Column& x, const Column& y, const Unsigned& p,
                                    const Unsigned& q) {
  const Column mm = x + p.x + q.x, yy = square(y), w = inverse(times<2>(y));
  const auto ordinate = [&](const Unsigned& r) { return (mm * square(x - r.x) - yy - r.yy) * w; };
  return {ordinate(p), ordinate(q)};
}

// The ordinates of three points whose sum is `total`, if there are such points and no denominator
// is zero. x(R_0 + R_1) is the common root of two quadratics.
std::array<Column, 3> ordinates(const Curve& curve, std::span<const Unsigned> r,
                                const Affine& total) {
  const auto f = weierstrass_f3(r[0].x, r[1].x, curve.a, curve.b);
  const auto g = weierstrass_f3(total.abscissa, r[2].x, curve.a, curve.b);
  const Unsigned pair(curve, (f.a * g.c - g.a * f.c) * inverse(g.a * f.b - f.a * g.b));
  const auto [pair_y, third] = split_sum(total.abscissa, total.ordinate, pair, r[2]);
  const auto [first, second] = split_sum(pair.x, pair_y, r[0], r[1]);
  return {first, second, third};
}

// Returns the share of the triples that passed.
double solve(Batch& batch, std::span<const Part> triples, Layout layout,
             std::span<const TableView> tables, Triples& out) {
  const Curve& curve = batch.curve;
  const Merged merged = merge_by_key(batch, batch.claims, triples);
  const Points totals = batch.multiplier.combine(merged.u, {{layout, tables, merged.v}});
  std::array<Indices, 3> members;
  std::vector<Unsigned> r;
  for (size_t j = 0; j < 3; ++j) {
    for (const Part triple : triples) members[j].push_back(triple[j]);
    r.emplace_back(curve, Column(curve.field(), gather(batch.claims.abscissa, members[j])));
  }
  const std::array<Column, 3> y = ordinates(curve, r, curve.unpack(totals.refs()));

  // The second pass needs only this of the above: that the points lie on the curve.
  Flags on_curve(triples.size(), 1);
  for (size_t j = 0; j < 3; ++j) on_curve = on_curve & equal(square(y[j]), r[j].yy);
  const Indices solved = where(on_curve);
  for (size_t j = 0; j < 3; ++j) {
    const Points points = curve.pack(r[j].x, y[j]);
    batch.adopt(gather(members[j], solved), gather(points.refs(), solved), {points});
  }
  for (size_t i = 0; i < triples.size(); ++i) {
    append(on_curve[i] ? out.passed : out.failed, triples[i]);
  }
  return static_cast<double>(solved.size()) / static_cast<double>(triples.size());
}

}  // namespace

Triples solve_triples(Batch& batch, const Served& served, double needed) {
  const Claims& claims = batch.claims;
  Triples out;
  std::vector<Part> triples;
  Array<TableView> tables;
  for (size_t at = 0; at < served.which.size();) {
    const Part next = served.which.subspan(at, std::min<size_t>(3, served.which.size() - at));
    // Where n exceeds p, an r may be no abscissa at all.
    const auto fits = [&](u32 i) {
      return claims.key[i] == claims.key[next[0]] &&
             claims.abscissa[i] < batch.curve.params.modulus;
    };
    if (next.size() == 3 && std::ranges::all_of(next, fits)) {
      triples.push_back(next);
      tables.push_back(served.tables[at]);
      at += 3;
    } else {
      out.spare.push_back(served.which[at++]);
    }
  }

  size_t done = 0;
  for (bool pays = true; pays && done < triples.size();) {
    const size_t left = triples.size() - done;
    const size_t size = done == 0 ? std::min(left, std::max(kSampleOfTriples, left / 32))
                                  : ceil_div(left, ceil_div(left, kTableTile));
    pays = solve(batch, std::span(triples).subspan(done, size), served.layout,
                 std::span(tables).subspan(done, size), out) >= needed;
    done += size;
  }
  append_parts(out.spare, std::span(triples).subspan(done));
  return out;
}

}  // namespace batchsig
