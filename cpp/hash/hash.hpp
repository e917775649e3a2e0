// The hashes of the core. Each reads every byte of a message once.
#pragma once

#include <array>

#include "support/base.hpp"

namespace batchsig {

// The concatenation of these parts.
using Message = std::array<Bytes, 4>;

// A shorter digest fills the start.
using Digest = std::array<u8, 64>;

// Compression functions in plain C++. arch/ has quicker ones.
void sha256_compress(u32* state, const u8* block, const u32* constants);
void sha512_compress(u64* state, const u8* block, const u64* constants);

// SHA-2 over a choice of compression functions, which backend/registry.hpp makes.
struct Sha2 {
  // One block for each of `lanes` messages. Word i of message j is state[i * lanes + j].
  struct Wide {
    size_t lanes = 0;
    void (*compress)(u64* state, const u8* const* blocks, const u64* constants) = nullptr;
  };

  decltype(&sha256_compress) compress256 = sha256_compress;
  decltype(&sha512_compress) compress512 = sha512_compress;
  Wide wide512;

  // `bits` is 224, 256, 384 or 512.
  Digest one(int bits, const Message& message) const;
  std::vector<Digest> operator()(int bits, std::span<const Message> messages) const;
};

Digest keccak256(Bytes message);

// The permutation in plain C++. arch/ has wider ones.
void keccak_permute(u64* state);

// Keccak-256 of many messages, over a choice of permutation, which backend/registry.hpp makes.
struct Keccak {
  // It permutes `lanes` states, at most 8. Word i of state j is state[i * lanes + j].
  size_t lanes = 1;
  decltype(&keccak_permute) permute = keccak_permute;

  std::vector<Digest> operator()(std::span<const Bytes> messages) const;
};

}  // namespace batchsig
