// A Nostr event's id and signature, from fields that a JSON decoder has read: NIP-01.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "envelope/flaw.hpp"
#include "hash/hash.hpp"

namespace batchsig {

// The text is UTF-8.
struct EventFields {
  std::string_view id, pubkey, content, sig;
  u64 created_at = 0, kind = 0;
  std::vector<std::vector<std::string_view>> tags;
};

struct SignedEvent {
  std::array<u8, 32> key{}, id{};
  std::array<u8, 64> signature{};
};

// The text whose hash is the id. A control character with no short escape is written as \u00xx.
std::string serialise_event(const EventFields& event);

// What is left to verify of an event whose id is right. That text may have `limit` bytes.
std::variant<Flaw, SignedEvent> check_event(const EventFields& event, size_t limit,
                                            const Sha2& sha2);

}  // namespace batchsig
