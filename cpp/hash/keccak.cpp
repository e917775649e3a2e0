// Keccak-256 as Ethereum uses it: FIPS 202's permutation, with the padding of the first submission.

#include <algorithm>
#include <bit>
#include <cstring>

#include "hash/hash.hpp"

namespace batchsig {
namespace {

constexpr size_t kRate = 136;

struct Schedule {
  u64 round_constants[24] = {};
  int rotations[25] = {};

  constexpr Schedule() {
    unsigned state = 1;  // A shift register for x^8 + x^6 + x^5 + x^4 + 1.
    for (u64& constant : round_constants) {
      for (int j = 0; j < 7; ++j) {
        constant |= u64{state & 1} << ((1 << j) - 1);
        state = (state << 1) ^ (state & 0x80 ? 0x171 : 0);
      }
    }
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
      rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
      const int next = (2 * x + 3 * y) % 5;
      x = y;
      y = next;
    }
  }
};

constexpr Schedule kSchedule;

void permute(u64* a) {
  for (const u64 constant : kSchedule.round_constants) {
    u64 parity[5] = {}, b[25];
    BATCHSIG_UNROLL
    for (int i = 0; i < 25; ++i) parity[i % 5] ^= a[i];
    BATCHSIG_UNROLL
    for (int i = 0; i < 25; ++i) {
      const int x = i % 5, y = i / 5;
      const u64 mixed = a[i] ^ parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
      b[y + 5 * ((2 * x + 3 * y) % 5)] = std::rotl(mixed, kSchedule.rotations[i]);
    }
    BATCHSIG_UNROLL
    for (int i = 0; i < 25; ++i) {
      const int row = i - i % 5;
      a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
    }
    a[0] ^= constant;
  }
}

}  // namespace

Digest keccak256(Bytes message) {
  u64 state[25] = {};
  for (bool last = false; !last;) {
    u64 block[kRate / 8] = {};
    auto* bytes = reinterpret_cast<u8*>(block);
    const size_t taken = std::min(kRate, message.size());
    std::copy_n(message.begin(), taken, bytes);
    message = message.subspan(taken);
    last = taken < kRate;
    if (last) {
      bytes[taken] ^= 0x01;
      bytes[kRate - 1] ^= 0x80;
    }
    for (size_t i = 0; i < kRate / 8; ++i) state[i] ^= block[i];
    permute(state);
  }
  Digest digest{};
  std::memcpy(digest.data(), state, 32);
  return digest;
}

}  // namespace batchsig
