// Schnorr signatures, as in BIP-340: R = s G + e (-P), where both R and P have an even y.
#pragma once

#include "scheme/scheme.hpp"

namespace batchsig {

class Bip340 final : public Scheme {
 public:
  Bip340(const Multiplier& multiplier, const Sha2& sha2);

  DecodedKeys decode_keys(std::span<const Bytes> keys) const override;
  void read(const Chunk& chunk, std::span<const u32> items, Claims& claims,
            Faults& faults) const override;

 private:
  static constexpr size_t kSize = 32;

  Digest tag_;  // The hash of the challenge's tag, twice.
};

}  // namespace batchsig
