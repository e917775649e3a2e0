// Straus's method: several multiplications that share their doublings, a separate sum in each lane.
#pragma once

#include "mult/tables.hpp"

namespace batchsig {

// In each sum, a scalar of either sign times a point whose table is given.
struct Term {
  Layout layout;
  std::span<const TableView> tables;  // One for each sum, or one for all.
  std::span<const Int> scalars;
  bool endomorphism = false;
};

// The caller may append rounds. A term with a tooth for every window adds no doubling.
Plan straus_plan(const Curve& curve, size_t size, std::span<const Term> terms);

}  // namespace batchsig
