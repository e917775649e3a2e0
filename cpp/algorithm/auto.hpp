// Every choice that affects only speed: which algorithm `auto` runs, which keys get which tables,
// and when a pass or a search is no longer worth its cost. All are made by comparing estimates of
// time, built from the kernel's `Costs`.
#pragma once

#include "algorithm/evaluate.hpp"

namespace batchsig {

// What a key's table must beat.
enum class Rival : u8 { kNone, kAlone, kAnything };

struct Size {
  size_t claims, keys;
};

class Planner {
 public:
  explicit Planner(const Batch& batch);

  Size size_of(Part which) const;

  bool equation_pays(Size size) const;
  bool needs_first_pass() const { return admits(Algorithm::kTwoPass); }
  bool half_size_pays(size_t claims) const;
  TableChoices choose_tables(const Combinations& all, Part which, Rival rival) const;

  // The claims in each first equation; 0 for all.
  size_t equation_size() const;
  // Whether to test `count` parts of `size` claims, of which this share fails, rather than go on to
  // parts of `next_size`, or if that is 0 to single claims.
  bool parts_pay(size_t count, size_t size, size_t next_size, double failing) const;

  // The first pass of ECDSA: its t, how many tiles it takes its groups in, and whether to go on
  // after a tile in which this share of the groups had signs.
  size_t group_size(Size size) const;
  static size_t tiles_of_groups(size_t claims, size_t t);
  bool signs_pay(Size size, size_t t, double solved) const;
  // The first pass of Ed25519: whether to test random subsets before single points.
  bool subsets_pay(size_t claims) const;

 private:
  // Times, for all the claims.
  double individual(size_t claims) const;
  double accelerated(size_t claims) const;
  double by_table(size_t claims, const Layout& layout) const;
  double alone(size_t claims) const;
  double roots(size_t claims) const;
  double equations(size_t count, Size each) const;
  double signs(Size size, size_t t) const;
  double subsets(size_t claims) const;
  double subgroup_tests(size_t points) const;
  double together(Size size) const;
  double cheapest(Size size, Rival rival) const;
  double left_over() const;

  bool admits(Algorithm algorithm) const {
    return batch_.rule.admits(algorithm, batch_.curve.params);
  }
  bool may_join(Size size) const;

  struct Candidate;
  std::array<Layout, 6> table_layouts() const;
  std::optional<Layout> cached_layout(const Key& key) const;
  void choose_for_each(std::span<Candidate> candidates, size_t claims, Rival rival) const;
  double with_tables(std::span<const Candidate> candidates, Size rest, Rival rival) const;
  void thin_out(std::vector<Candidate>& candidates, Size size, Rival rival) const;
  double cost_to_build(const Layout& layout, size_t count) const;

  const Batch& batch_;
  const Multiplier& multiplier_;
  const Costs& costs_;
  const int bits_;  // Of n.
};

// The most claims for which `one_lane` is quicker than `wide`.
size_t most_for_one_lane(const Multiplier& one_lane, const Multiplier& wide);

}  // namespace batchsig
