#include "algorithm/auto.hpp"

#include "mult/multi_scalar.hpp"
#include "mult/signed_sums.hpp"

namespace batchsig {
namespace {

constexpr size_t kMostInGroup = 14;
constexpr size_t kClaimsPerTile = 1024;
constexpr size_t kLeastForEquation = 3;  // Below this, no time is spent on an estimate.
constexpr u32 kUsesBetweenReviews = 16;
constexpr double kFreshByte = 0.3;  // Nanoseconds to get a byte of memory, and copy into it.
constexpr double kComparing = 8 * Costs::kConversion;  // A computed point with a claim's R.
// Tables beyond this size are read from the slower caches, at this many nanoseconds an entry.
constexpr size_t kNearBytes = size_t{256} << 10;
constexpr double kFarEntry = 20;
// What a call spends on randomness, on estimates and on the arrays of its many small plans.
constexpr double kFixedForEquation = 8e3, kFixedForTwoPasses = 70e3;

double real(size_t count) { return static_cast<double>(count); }

}  // namespace

void check_automatically(Batch& batch, Part which) {
  const Planner planner(batch);
  Indices rest =
      check_by_tables(batch, which, planner.choose_tables(batch.claims, which, Rival::kAnything));
  if (planner.equation_pays(planner.size_of(rest))) {
    rest = planner.needs_first_pass() ? check_in_two_passes(batch, rest)
                                      : check_one_equation(batch, rest);
    batch.stats.fallbacks += rest.size();
    rest = check_by_tables(batch, rest, planner.choose_tables(batch.claims, rest, Rival::kAlone));
  }
  if (planner.half_size_pays(rest.size())) rest = check_accelerated(batch, rest);
  check_individually(batch, rest);
}

size_t most_for_one_lane(const Multiplier& one_lane, const Multiplier& wide) {
  size_t most = 0;
  while (most + 1 < wide.curve.costs.lanes &&
         one_lane.cost_to_multiply(most + 1) < wide.cost_to_multiply(most + 1)) {
    ++most;
  }
  return most;
}

Planner::Planner(const Batch& batch)
    : batch_(batch),
      multiplier_(batch.multiplier),
      costs_(batch.curve.costs),
      bits_(batch.curve.params.n.bits()) {}

Size Planner::size_of(Part which) const {
  if (batch_.keys.size() == batch_.claims.size()) return {which.size(), which.size()};
  Flags used(batch_.keys.size());
  for (const u32 i : which) used[batch_.claims.key[i]] = 1;
  return {which.size(), static_cast<size_t>(std::ranges::count(used, 1))};
}

// What each algorithm costs.

double Planner::individual(size_t claims) const {
  return claims == 0 ? 0 : multiplier_.cost_to_multiply(claims) + real(claims) * kComparing;
}

double Planner::accelerated(size_t claims) const {
  const Layout layout = Layout::for_one_use(costs_, bits_ / 2);
  // Its many small steps on columns weigh about as much as two more plans.
  return real(claims) * (bits_ * Costs::kEuclidPerBit + 2 * kComparing) + 2 * costs_.inversion +
         layout.cost_to_build(costs_, 2 * claims) +
         multiplier_.cost_to_finish(claims, layout.doublings(bits_ / 2),
                                    2 * windows_for(bits_ / 2, layout.width));
}

double Planner::by_table(size_t claims, const Layout& layout) const {
  const int windows = windows_for(bits_, layout.width);
  const double reading = layout.bytes(batch_.curve) > kNearBytes ? windows * kFarEntry : 0;
  return multiplier_.cost_to_finish(claims, layout.doublings(bits_), windows) +
         real(claims) * (reading + kComparing);
}

double Planner::cost_to_build(const Layout& layout, size_t count) const {
  return layout.cost_to_build(costs_, count) +
         real(count * layout.bytes(batch_.curve)) * kFreshByte;
}

double Planner::alone(size_t claims) const {
  return half_size_pays(claims) ? roots(claims) + accelerated(claims) : individual(claims);
}

double Planner::roots(size_t claims) const {
  return batch_.claims.ordinate.empty() ? batch_.curve.cost_to_lift(claims) : 0;
}

double Planner::equations(size_t count, Size each) const {
  const Load loads[] = {{each.keys, bits_}, {each.claims, batch_.method.randomizer_bits}};
  return multi_scalar_cost(multiplier_, count, loads) +
         real(count * each.claims) * 3 * Costs::kConversion;
}

double Planner::signs(Size size, size_t t) const {
  const size_t tiles = tiles_of_groups(size.claims, t), groups = ceil_div(size.claims, t * tiles);
  // A key that straddles two groups counts in both.
  const Load load{std::min(t, ceil_div(size.keys * t + size.claims / 2, size.claims)), bits_};
  return real(tiles) *
         (multi_scalar_cost(multiplier_, groups, {&load, 1}) + find_signs_cost(costs_, groups, t));
}

double Planner::subgroup_tests(size_t points) const {
  return 2 * batch_.curve.cost_to_lift(points);
}

double Planner::subsets(size_t claims) const {
  const int count = batch_.method.randomizer_bits;
  return subset_sums_cost(costs_, {claims, count}) + subgroup_tests(count);
}

double Planner::together(Size size) const {
  const double fixed = needs_first_pass() ? kFixedForTwoPasses : kFixedForEquation;
  const double randomizing = real(size.claims) * 8 * Costs::kConversion;
  const double cost = fixed + roots(size.claims) + randomizing + equations(1, size);
  if (!needs_first_pass()) return cost;
  if (batch_.rule.modulo_order) return cost + signs(size, group_size(size));
  return cost + costs_.projective(size.claims, 2, 3) +
         std::min(subsets(size.claims), subgroup_tests(size.claims));
}

double Planner::cheapest(Size size, Rival rival) const {
  const bool joins = rival == Rival::kAnything && may_join(size);
  return joins ? std::min(alone(size.claims), together(size)) : alone(size.claims);
}

// For each claim that the equations leave, with its R lifted.
double Planner::left_over() const {
  const size_t claims = batch_.claims.size();
  double cost = individual(claims);
  if (batch_.method.algorithm == Algorithm::kAuto) {
    if (half_size_pays(claims)) cost = accelerated(claims);
    for (const Layout& layout : table_layouts()) {
      cost = std::min(cost, cost_to_build(layout, batch_.keys.size()) + by_table(claims, layout));
    }
  }
  return cost / real(claims);
}

// Which algorithm to run.

// On a Koblitz curve single checks have no doublings, so a first pass has none to share.
bool Planner::may_join(Size size) const {
  const bool has_equation =
      admits(Algorithm::kNPrime) || (admits(Algorithm::kTwoPass) && !multiplier_.koblitz());
  return size.claims >= kLeastForEquation && has_equation;
}

bool Planner::equation_pays(Size size) const {
  return may_join(size) && together(size) < alone(size.claims);
}

bool Planner::half_size_pays(size_t claims) const {
  return claims > 0 && batch_.rule.has_sign && admits(Algorithm::kAccelerated) &&
         roots(claims) + accelerated(claims) < individual(claims);
}

size_t Planner::equation_size() const {
  const bool names_groups =
      batch_.method.algorithm == Algorithm::kTwoPass && batch_.rule.modulo_order;
  return names_groups ? 0 : batch_.method.sub_batch;
}

// Each claim of a part that passes is spared at least the next step.
bool Planner::parts_pay(size_t count, size_t size, size_t next_size, double failing) const {
  const auto per_claim = [&](size_t parts, size_t claims) {
    const size_t keys = std::min(claims, batch_.keys.size());
    return equations(parts, {claims, keys}) / real(parts * claims);
  };
  const double next = next_size == 0
                          ? left_over()
                          : std::min(left_over(), per_claim(count * size / next_size, next_size));
  return per_claim(count, size) < (1 - failing) * next;
}

size_t Planner::group_size(Size size) const {
  if (batch_.method.sub_batch != equation_size()) return batch_.method.sub_batch;
  size_t best = 1;
  double least = std::numeric_limits<double>::infinity();
  for (size_t t = std::min(kMostInGroup, size.claims); t > 1; --t) {
    // Only the least t for each number of groups can be the best.
    if (ceil_div(size.claims, t) == ceil_div(size.claims, t - 1)) continue;
    if (const double cost = signs(size, t); cost < least)
      std::tie(best, least) = std::pair(t, cost);
  }
  return best;
}

size_t Planner::tiles_of_groups(size_t claims, size_t t) {
  return ceil_div(claims, t * round_up(kClaimsPerTile / t, kMaxLanes));
}

bool Planner::signs_pay(Size size, size_t t, double solved) const {
  if (solved > 0.75) return true;  // That asks for no estimate, and keeps to an explicit choice.
  const double gain = left_over() * real(size.claims) - equations(1, size);
  return solved * gain > roots(size.claims) + signs(size, t);
}

bool Planner::subsets_pay(size_t claims) const {
  return batch_.method.randomizer == Randomizer::kNone || subsets(claims) < subgroup_tests(claims);
}

// Which keys get tables.

// From the smallest up. Few layouts make few plans, and so fill the lanes.
std::array<Layout, 6> Planner::table_layouts() const {
  return {Layout::comb(bits_, 4, 4),    Layout::comb(bits_, 5, 8),
          Layout::fixed_base(bits_, 4), Layout::fixed_base(bits_, 6),
          Layout::fixed_base(bits_, 8), Layout::fixed_base(bits_, 10)};
}

// A key that has or may get a table.
struct Planner::Candidate {
  u32 key;
  size_t uses;
  std::optional<Layout> cached, layout;
  bool keep = false;
  double later_saving = 0;  // By a new table, in the calls to come.

  bool builds() const { return layout && layout != cached; }
};

// A table far beyond its key's share of a crowded cache does not count, so a smaller one replaces
// it.
std::optional<Layout> Planner::cached_layout(const Key& key) const {
  if (!key.table) return std::nullopt;
  const Layout& layout = key.table->layout();
  const size_t room = std::max(key.room, table_layouts()[0].bytes(batch_.curve));
  if (key.crowded && layout.bytes(batch_.curve) > 4 * room) return std::nullopt;
  return layout;
}

// Gives each key its best table, as if the lanes were always full.
void Planner::choose_for_each(std::span<Candidate> candidates, size_t claims, Rival rival) const {
  struct Offer {
    Layout layout;
    double to_build, per_use;
  };
  const auto per_use = [&](const Layout& layout) {
    return by_table(claims, layout) / real(claims);
  };
  const size_t count = round_up(candidates.size(), costs_.lanes);
  std::vector<Offer> offers;
  for (const Layout& layout : table_layouts()) {
    offers.push_back({layout, cost_to_build(layout, count) / real(count), per_use(layout)});
  }
  // With no rival, even the smallest table for a single use must come out ahead.
  const bool forced = rival == Rival::kNone;
  const double per_claim = forced ? 2 * (offers[0].to_build + offers[0].per_use)
                                  : cheapest({claims, 1}, rival) / real(claims);
  const double per_key = forced ? 0 : cheapest({claims, claims}, rival) / real(claims) - per_claim;

  for (Candidate& c : candidates) {
    double now = per_claim + per_key / real(c.uses);
    if (c.cached) {
      const auto held = std::ranges::find(offers, *c.cached, &Offer::layout);
      const double own = held != offers.end() ? held->per_use : per_use(*c.cached);
      if (own > now) c.layout.reset();
      now = std::min(now, own);
    }
    double best = 0;
    for (const auto& [layout, to_build, each] : offers) {
      const bool fits = layout.bytes(batch_.curve) <= batch_.keys[c.key].room;
      const double uses = fits ? batch_.keys.expected_uses(c.key, c.uses) : real(c.uses);
      const double saving = uses * (now - each) - to_build;
      if (saving <= best) continue;
      best = saving;
      c.layout = layout;
      c.keep = fits;
      c.later_saving = (uses - real(c.uses)) * (now - each);
    }
  }
}

// The time of the whole call, less what its new tables will save later.
double Planner::with_tables(std::span<const Candidate> candidates, Size rest, Rival rival) const {
  std::map<Layout, Size> served;  // Its keys are those whose tables are built.
  double cost = 0;
  for (const Candidate& c : candidates) {
    if (!c.layout) continue;
    Size& own = served[*c.layout];
    own = {own.claims + c.uses, own.keys + c.builds()};
    rest = {rest.claims - c.uses, rest.keys - 1};
    if (c.builds()) cost -= c.later_saving;
  }
  for (const auto& [layout, own] : served) {
    cost += cost_to_build(layout, own.keys) + by_table(own.claims, layout);
  }
  return cost + cheapest(rest, rival);
}

// A few keys take as long as a vector of them, so a layout may be better left unbuilt, or unused.
void Planner::thin_out(std::vector<Candidate>& candidates, Size size, Rival rival) const {
  double least = with_tables(candidates, size, rival);
  for (const Layout& layout : table_layouts()) {
    for (const bool only_new : {true, false}) {
      const auto applies = [&](const Candidate& c) {
        return c.layout == layout && (c.builds() || !only_new);
      };
      if (std::ranges::none_of(candidates, applies)) continue;
      std::vector<Candidate> changed = candidates;
      for (Candidate& c : changed) {
        if (applies(c)) c.layout = only_new ? c.cached : std::nullopt;
      }
      if (const double cost = with_tables(changed, size, rival); cost < least) {
        least = cost;
        candidates = std::move(changed);
      }
    }
  }
}

TableChoices Planner::choose_tables(const Combinations& all, Part which, Rival rival) const {
  const KeyRing& keys = batch_.keys;
  Indices uses(keys.size());
  for (const u32 i : which) ++uses[all.key[i]];
  Size size{which.size(), 0};
  std::vector<Candidate> candidates;
  for (u32 key = 0; key < keys.size(); ++key) {
    if (uses[key] == 0) continue;
    ++size.keys;
    if (keys[key].table || rival == Rival::kNone || keys.expected_uses(key, uses[key]) >= 2) {
      const std::optional<Layout> cached = cached_layout(keys[key]);
      candidates.push_back({key, uses[key], cached, cached});
    }
  }
  if (candidates.empty()) return {};

  // Estimates would slow a lone claim with a table, so its key is weighed only now and then.
  const bool settled = size.claims == 1 && candidates[0].cached &&
                       keys[candidates[0].key].earlier_uses % kUsesBetweenReviews != 0;
  if (!settled) choose_for_each(candidates, size.claims, rival);
  if (!settled && rival != Rival::kNone) thin_out(candidates, size, rival);

  TableChoices chosen;
  for (const Candidate& c : candidates) {
    if (c.layout) chosen[*c.layout].push_back({c.key, c.builds(), c.keep});
  }
  return chosen;
}

}  // namespace batchsig
