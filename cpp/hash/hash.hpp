// The hashes of the core. Each reads every byte of a message once.
#pragma once

#include <array>

#include "support/cpu.hpp"

namespace batchsig {

// The concatenation of these parts.
using Message = std::array<Bytes, 4>;

// A shorter digest fills the start.
using Digest = std::array<u8, 64>;

// `bits` is 224, 256, 384 or 512. Uses no instruction above `level`.
std::vector<Digest> sha2(int bits, std::span<const Message> messages, Level level);

Digest keccak256(Bytes message);

}  // namespace batchsig
