// Scalar multiplication on one curve, by whichever method suits it. Safe to share among threads.
#pragma once

#include <atomic>

#include "curve/halving_criterion.hpp"
#include "mult/koblitz.hpp"
#include "mult/straus.hpp"

namespace batchsig {

class Multiplier {
 public:
  explicit Multiplier(const Curve& curve);
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;
  ~Multiplier();

  // In all that follow, u is either empty or has a scalar in [0, n) for each sum.

  // u G + v P. Where the curve has an endomorphism, P must lie in the subgroup and v in [0, n).
  Points multiply(std::span<const Int> u, std::span<const Int> v,
                  std::span<const Ref> points) const;
  // u G plus the terms, all of it doubled `doublings` times.
  Points combine(std::span<const Int> u, const std::vector<Term>& terms, int doublings = 0) const;
  // The same for the sums of a plan, to which it appends.
  Points finish(Plan& plan, std::span<const Int> u, int doublings = 0) const;

  // Whether n P is neutral, for points of the curve.
  Flags in_subgroup(std::span<const Ref> points) const;

  // What `multiply` costs, and `finish` on a plan with so many doublings and additions in each sum.
  double cost_to_multiply(size_t size) const;
  double cost_to_finish(size_t size, int doublings, int additions) const;

  // It has a tooth for every window. The uses count towards a wider one.
  const Tables& generator_table(size_t uses) const;

  // Whether scalars of this length are split in halves for the endomorphism.
  bool splits(int bits) const { return glv_ && 3 * bits >= 2 * curve.params.n.bits(); }
  const std::optional<Lattice>& glv() const { return glv_; }
  const std::optional<Koblitz>& koblitz() const { return koblitz_; }

  const Curve& curve;

 private:
  void add_generator_rounds(Plan& plan, std::span<const Int> u) const;
  bool generator_is_cheaper_apart(size_t size) const;
  size_t lanes_for_each(size_t size) const;

  std::optional<Lattice> glv_;
  std::optional<Koblitz> koblitz_;
  std::optional<HalvingCriterion> halving_criterion_;
  Layout wide_layout_;
  // The wide table is built once it has been earned. No lock guards it, so a fork cannot strand
  // one.
  Tables narrow_table_;
  mutable std::atomic<const Tables*> wide_table_ = nullptr;
  mutable std::atomic<size_t> uses_ = 0;
};

}  // namespace batchsig
