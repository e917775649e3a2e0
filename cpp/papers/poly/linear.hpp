// Linear systems, a different one in each position of the columns.
#pragma once

#include "field/column.hpp"

namespace batchsig {

// c_0 + c_1 x_1 + ... + c_k x_k = 0
using Equation = std::vector<Column>;

// Returns 1, x_1, ..., x_k, from at least k equations, and sets `singular` where they do not fix
// the unknowns. Surplus equations serve as pivots, but are not checked.
std::vector<Column> solve(const Field& field, std::vector<Equation> equations, size_t unknowns,
                          Flags& singular);

}  // namespace batchsig
