#include "mult/multiplier.hpp"

namespace batchsig {
namespace {

constexpr int kNarrowWidth = 6;
constexpr size_t kUsesToWiden = 512;
constexpr size_t kWideTableBytes = size_t{7} << 20;
// From this many vectors on, u G is summed apart, where its additions can be affine.
constexpr size_t kLeastBlocksApart = 32;

}  // namespace

Multiplier::Multiplier(const Curve& curve)
    : curve(curve),
      narrow_table_(curve, curve.generator.refs(),
                    Layout::fixed_base(curve.params.n.bits(), kNarrowWidth)) {
  const CurveParams& params = curve.params;
  if (!params.lambda.is_zero()) glv_ = Lattice::of_eigenvalue(params.lambda, params.n);
  if (params.is_koblitz()) koblitz_.emplace(curve);
}

Multiplier::~Multiplier() { delete wide_table_.load(); }

const Tables& Multiplier::generator_table(size_t uses) const {
  const Tables* wide = wide_table_.load();
  if (wide != nullptr) return *wide;
  if (uses_.fetch_add(uses) + uses < kUsesToWiden) return narrow_table_;

  const int bits = curve.params.n.bits();
  int width = kNarrowWidth;
  while (width < bits / 2 && Layout::fixed_base(bits, width + 1).bytes(curve) < kWideTableBytes) {
    ++width;
  }
  auto built =
      std::make_unique<Tables>(curve, curve.generator.refs(), Layout::fixed_base(bits, width));
  return wide_table_.compare_exchange_strong(wide, built.get()) ? *built.release() : *wide;
}

Points Multiplier::combine(std::span<const Int> u, std::vector<Term> terms, int doublings) const {
  const size_t size = terms.empty() ? u.size() : terms[0].scalars.size();
  const bool doubles = std::ranges::any_of(
      terms, [](const Term& term) { return term.layout.teeth == 1 || term.layout.spacing > 1; });
  const bool apart = doubles && !u.empty() && curve.costs.bulk_addition < curve.costs.addition &&
                     size >= kLeastBlocksApart * curve.field().lanes;
  TableView generator{};
  if (!u.empty() && !apart) {
    const Tables& table = generator_table(size);
    generator = table.view(0);
    terms.push_back({table.layout(), {&generator, 1}, u});
  }
  if (size == 0) return {};

  Plan plan = straus_plan(curve, size, terms);
  const Points fixed = apart ? combine(u, {}) : Points();
  if (apart) plan.add_round(fixed.refs());
  if (doublings > 0) plan.add_round(size, doublings);
  return curve.run(plan);
}

Points Multiplier::multiply(std::span<const Int> u, std::span<const Int> v,
                            std::span<const Ref> points) const {
  if (koblitz_) {
    Points table;
    Plan plan = koblitz_->plan(points, v, table);
    const Points fixed = combine(u, {});
    plan.add_round(fixed.refs());
    return curve.run(plan);
  }

  const int bits = greatest_length(v);
  const Tables tables(curve, points, Layout::for_one_use(curve.costs, bits));
  const std::vector<TableView> views = tables.views();
  if (!glv_ || 3 * bits < 2 * curve.params.n.bits())
    return combine(u, {{tables.layout(), views, v}});

  Ints first(v.size()), second(v.size());
  for (size_t i = 0; i < v.size(); ++i) {
    const Split split = glv_->split(v[i]);
    first[i] = split.first;
    second[i] = split.second;
  }
  return combine(u, {{tables.layout(), views, first}, {tables.layout(), views, second, true}});
}

Points Multiplier::sum_of_two(std::span<const Int> k, std::span<const Ref> p,
                              std::span<const Int> l, std::span<const Ref> q) const {
  const Layout layout = Layout::for_one_use(curve.costs, greatest_length(k));
  const Tables p_tables(curve, p, layout), q_tables(curve, q, layout);
  return combine({}, {{layout, p_tables.views(), k}, {layout, q_tables.views(), l}});
}

Flags Multiplier::in_subgroup(std::span<const Ref> points) const {
  if (curve.params.cofactor == 1) return Flags(points.size(), 1);
  if (curve.params.model == Model::kBinary) {
    return curve.passes_trace_test(curve.unpack(points).abscissa);
  }
  return curve.is_neutral(multiply({}, Ints(points.size(), curve.params.n), points).refs());
}

double Multiplier::variable_base_cost() const {
  const Costs& costs = curve.costs;
  const int bits = curve.params.n.bits();
  const Layout layout = Layout::for_one_use(costs, bits);
  const double share_doubled = koblitz_ ? 0.3 : glv_ ? 0.5 : 1;
  return share_doubled * bits * costs.doubling + windows_for(bits, layout.width) * costs.addition +
         static_cast<double>(layout.entries()) * costs.table_entry;
}

}  // namespace batchsig
