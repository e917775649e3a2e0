// The random coefficients of a batch equation.
#pragma once

#include "algorithm/batch.hpp"

namespace batchsig {

// For each claim a fresh coefficient z, and z u and z v modulo n.
struct Randomized : Combinations {
  Ints z;
};

Randomized randomize(const Batch& batch, std::span<const u32> which);

}  // namespace batchsig
