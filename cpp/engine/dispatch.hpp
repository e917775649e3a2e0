// The one place that knows every algorithm.
#pragma once

#include "algorithm/batch.hpp"

namespace batchsig {

// Decides every claim, by batch.method.
void decide_all(Batch& batch);

}  // namespace batchsig
