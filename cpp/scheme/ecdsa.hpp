// ECDSA, as in SEC 1, 4.1.4: R = (e/s) G + (r/s) Q.
#pragma once

#include "scheme/ecdsa_encoding.hpp"
#include "scheme/scheme.hpp"

namespace batchsig {

enum class Hash : u8 {
  kSha224,
  kSha256,
  kSha384,
  kSha512,
  kSha256d,
  kKeccak256,
  kPrehashed,  // Messages are digests of one of the usual lengths.
  kDigest,     // Messages are digests of any length.
};

class Ecdsa final : public Scheme {
 public:
  Ecdsa(const Multiplier& multiplier, Level level, Hash hash, SignatureFormat format, bool low_s,
        bool sign_blind);

  DecodedKeys decode_keys(std::span<const Bytes> keys) const override;
  void read(const Chunk& chunk, std::span<const u32> items, Claims& claims,
            Faults& faults) const override;

  const SignatureParser parser;

 private:
  // Points of either form, as columns. Their coordinates must be in range.
  struct Completed {
    Column x, y;
    Flags on_curve;
  };

  Completed complete(std::span<const EncodedPoint> points) const;
  Fault check_digest(Bytes message) const;
  Ints digests(const Chunk& chunk, std::span<const u32> items) const;

  Hash hash_;
  SignatureFormat format_;
};

}  // namespace batchsig
