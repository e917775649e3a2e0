// The first pass of two-pass without square roots, for standard ECDSA from keys with tables.
// docs/algorithms.md derives it. It accepts nothing.
#pragma once

#include "algorithm/evaluate.hpp"

namespace batchsig {

// Places among the claims that were served.
struct Triples {
  Indices passed;  // Each has an R with x(R) = r in batch.commitments.
  Indices failed;  // In a triple that gave no such points.
  Indices spare;   // In no triple.
};

// Stops, and leaves the rest spare, once less than the share `needed` of some triples has passed.
// The curve must be a Weierstrass one of prime order.
Triples solve_triples(Batch& batch, const Served& served, double needed);

}  // namespace batchsig
