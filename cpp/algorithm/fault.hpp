// Why an item is invalid. src/batchsig/_engine.py has the same values, and explains them.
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
  kNonceEncoding,
  kNonceSmallOrder,
  kMessageNull,
  kDigestLength,
};

using Faults = std::vector<Fault>;

}  // namespace batchsig
