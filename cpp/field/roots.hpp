// Roots of quadratics: z^2 = f in a prime field, and z^2 + z = f in a binary one.
#pragma once

#include "field/column.hpp"

namespace batchsig {

// Tonelli and Shanks, in a form that takes the same steps in every lane.
class SquareRoots {
 public:
  explicit SquareRoots(const Field& field);

  // Euler's criterion. Zero counts as a square.
  Flags exist(const Column& f) const;
  // A root where there is one, and otherwise something else.
  Column find(const Column& f) const;

 private:
  Column one_;
  Int odd_part_;  // p - 1 = odd_part 2^s.
  // Roots of unity of order 2^s, 2^(s-1), ..., 2.
  std::vector<Column> unity_;
};

// For an odd degree m. Both maps are linear, so they are read from tables.
class Traces {
 public:
  explicit Traces(const Field& field);

  // The sum of f^(2^i) for i < m, which is 0 or 1.
  Flags trace(const Column& f) const;
  // The sum of f^(4^i) for 2i < m. It solves z^2 + z = f + Tr(f).
  Column half_trace(const Column& f) const;

 private:
  static constexpr int kWindow = 4;
  int degree_;
  Int trace_mask_;    // Bit i is Tr(z^i).
  Ints half_traces_;  // For each window of an element, and each value of that window.
};

}  // namespace batchsig
