// A transaction as a node writes it in JSON-RPC.
#pragma once

#include <optional>
#include <string_view>

#include "support/base.hpp"

namespace batchsig {

struct EncodedObject {
  std::vector<u8> raw;  // Nothing is checked of it that `read_transaction` checks.
  // What it states, which nobody signed. A typed transaction signs its chain, and so states none.
  std::optional<std::vector<u8>> chain, hash, sender;
};

// A short cut past `encode_object` in _envelopes/transaction_objects.py, and the same where it
// gives anything. It gives nothing unless the text is plain JSON with every field in hex.
std::optional<EncodedObject> encode_object(std::string_view text);

}  // namespace batchsig
