// What a kernel's operations take, in nanoseconds. They guide every choice of window and method.
//
// arch/costs.cpp has the figures of each kernel. A verdict never depends on them.
#pragma once

#include <algorithm>

#include "support/base.hpp"

namespace batchsig {

struct Costs {
  size_t lanes;
  // For one lane of a full vector.
  double square;
  double doubling, addition;  // In projective coordinates.
  double storing;             // Making a projective point affine.
  double bulk_addition;       // In a wide plan without doublings.
  double table_entry;         // One such addition, from stored points to a stored point.
  // For all the lanes that share it, with the rest of a plan's fixed work.
  double inversion;

  // Work on plain integers, which is the same beside every kernel.
  static constexpr double kSorting = 10;      // Putting a point into a plan or a bucket.
  static constexpr double kConversion = 25;   // Taking an integer into a column, or out of one.
  static constexpr double kEuclidPerBit = 4;  // Of the modulus, stopping half-way.

  // On a CPU that takes k times as long.
  Costs scaled(double k) const {
    return {lanes,       k * square,        k * doubling,    k * addition,
            k * storing, k * bulk_addition, k * table_entry, k * inversion};
  }

  // Idle lanes cost as much as busy ones.
  double filled(size_t size) const { return static_cast<double>(round_up(size, lanes)); }

  // A plan of `size` sums, each with so many doublings and additions.
  double projective(size_t size, double doublings, double additions) const {
    return filled(size) * (doublings * doubling + additions * addition + storing) + inversion;
  }

  // A doubling has a square more than an addition, and reads no row.
  double affine(size_t size, double doublings, double additions) const {
    const double steps = doublings + additions;
    return filled(size) * (table_entry + (steps - 1) * bulk_addition) + steps * inversion;
  }

  // In whichever coordinates are cheaper.
  double plan(size_t size, double doublings, double additions) const {
    return std::min(affine(size, doublings, additions), projective(size, doublings, additions));
  }

  double sums(size_t size, double additions) const { return plan(size, 0, additions); }
};

// Of work that `for_each_part` cuts up. Each part pays for its own inversions.
template <class Cost>
double cost_in_parts(size_t size, size_t most, const Cost& cost) {
  const size_t parts = ceil_div(size, most);
  return parts == 0 ? 0 : static_cast<double>(parts) * cost(ceil_div(size, parts));
}

}  // namespace batchsig
