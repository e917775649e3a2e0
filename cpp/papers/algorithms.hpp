// The papers' algorithms that `auto` never runs.
#pragma once

#include "algorithm/batch.hpp"

namespace batchsig {

// N, S1, S1', S2, S2' and SP: small equations that hold for some choice of the signs. Returns the
// claims that none accepts.
Indices check_sub_batches(Batch& batch, Part which);
// Akishita: the abscissa of u G + v Q by one ladder. Decides all of `which`.
void check_by_montgomery(Batch& batch, Part which);

}  // namespace batchsig
