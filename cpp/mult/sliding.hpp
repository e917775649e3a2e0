// Straus's method with sliding windows. They need fewer additions and half the table, but may start
// at any bit. So they pay where a sum has a point or more for each bit of a window, and where there
// are enough sums for affine doublings.
#pragma once

#include "mult/multi_scalar.hpp"

namespace batchsig {

// Two scalars of either sign, in non-adjacent form of a width from 4 up.
class SlidingWindows {
 public:
  // An odd digit, below 2^(width - 1) in size, of the first or the second scalar.
  struct Window {
    int position, scalar, digit;
  };

  SlidingWindows(const Int& first, const Int& second, int width);

  // By ascending position.
  std::span<const Window> all() const { return {windows_, size_}; }

 private:
  Window windows_[2 * windows_for(571, 4)];
  size_t size_ = 0;
};

// As multi_scalar_sums, for one list, and without the endomorphism.
Points by_sliding_windows(const Multiplier& multiplier, std::span<const Int> u,
                          const Summands& list, Load load);

double cost_by_sliding_windows(const Multiplier& multiplier, size_t sums, Load load);

}  // namespace batchsig
