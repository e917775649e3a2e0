// Base58 in Bitcoin's alphabet, with no checksum: a number, after a 1 for each leading zero byte.
#pragma once

#include <optional>
#include <string_view>

#include "support/base.hpp"

namespace batchsig {

// It takes quadratic time, so the caller limits the length.
std::optional<std::vector<u8>> decode_base58(std::string_view text);

}  // namespace batchsig
