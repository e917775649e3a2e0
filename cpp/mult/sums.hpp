// Sums of many points, and multi-scalar multiplication.
#pragma once

#include "mult/multiplier.hpp"

namespace batchsig {

// Keeps points alive for the Refs that a function returns.
using Arena = std::vector<Points>;

// Element g of the result is the sum of the points whose group is g. Groups may be of any sizes.
Refs sum_groups(const Curve& curve, size_t group_count, std::span<const u32> groups,
                std::span<const Ref> points, Arena& arena);

// Points with scalars in [0, n), all of about one length.
struct Weighted {
  std::span<const Ref> points;
  std::span<const Int> scalars;
};

// u G plus every point times its scalar: by Straus's method for few points, else by Pippenger's.
Ref multi_scalar_sum(const Multiplier& multiplier, const Int& u, std::span<const Weighted> lists,
                     Arena& arena);

}  // namespace batchsig
