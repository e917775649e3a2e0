// A Nostr event's id and signature: NIP-01.
#pragma once

#include <string_view>
#include <variant>

#include "envelope/flaw.hpp"
#include "hash/hash.hpp"

namespace batchsig {

struct SignedEvent {
  std::array<u8, 32> key{}, id{};
  std::array<u8, 64> signature{};
};

// What is left to verify of an event, alone or in an EVENT message, whose id is right. The flaw is
// kNotPlain unless the text is plain JSON, with the seven fields in their types and no others.
std::variant<Flaw, SignedEvent> check_event(std::string_view text, const Sha2& sha2);

}  // namespace batchsig
