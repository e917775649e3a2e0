// Why an item is invalid. src/batchsig/_verdicts/faults.py has and explains the same values.
#pragma once

#include "support/base.hpp"

namespace batchsig {

enum class Fault : u8 {
  kNone,
  kMismatch,
  kKeyNull,
  kKeyEncoding,
  kKeyRange,
  kKeyOffCurve,
  kKeySubgroup,
  kKeySmallOrder,
  kSignatureNull,
  kSignatureEncoding,
  kSignatureRange,
  kHighS,
  kRecoveryId,
  kCommitmentEncoding,
  kCommitmentSmallOrder,
  kMessageNull,
  kDigestLength,
  kUnjudged,  // What every item starts as. Only a passed check replaces it with kNone.
};

using Faults = std::vector<Fault>;

}  // namespace batchsig
