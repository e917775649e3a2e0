// Multi-scalar multiplications, many at once: by Straus's method if each has few points, and
// otherwise by Pippenger's.
#pragma once

#include "mult/buckets.hpp"
#include "mult/multiplier.hpp"

namespace batchsig {

// Sum j has the points from starts[j] up to starts[j + 1].
struct Summands : Weighted {
  std::span<const u32> starts;

  Weighted slice(size_t first_sum, size_t sums) const {
    const size_t start = starts[first_sum], size = starts[first_sum + sums] - start;
    return {points.subspan(start, size), scalars.subspan(start, size)};
  }
};

// For each scalar u, u G plus that sum's points times their scalars. Where the curve has an
// endomorphism, the points must lie in the subgroup.
Refs multi_scalar_sums(const Multiplier& multiplier, std::span<const Int> u,
                       std::span<const Summands> lists, Arena& arena);

// `loads` are those of one sum.
double multi_scalar_cost(const Multiplier& multiplier, size_t sums, std::span<const Load> loads);

// How many such sums have tables that fit in the cache together.
size_t sums_at_once(std::span<const Load> loads);

}  // namespace batchsig
