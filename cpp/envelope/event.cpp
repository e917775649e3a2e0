#include "envelope/event.hpp"

#include <algorithm>

#include "envelope/hex.hpp"

namespace batchsig {
namespace {

constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t", kEscapes = "\"\\bfnrt";

// For each byte, the letter after its backslash, or 0 if it stands for itself.
constexpr std::array<char, 256> kLetters = [] {
  std::array<char, 256> letters{};
  std::fill_n(letters.begin(), 0x20, 'u');
  for (size_t i = 0; i < kEscaped.size(); ++i) letters[static_cast<u8>(kEscaped[i])] = kEscapes[i];
  return letters;
}();

char letter_for(char c) { return kLetters[static_cast<u8>(c)]; }

void append_string(std::string& out, std::string_view text) {
  out += '"';
  for (auto at = text.begin();; ++at) {
    const auto start = at;
    at = std::find_if(at, text.end(), [](char c) { return letter_for(c) != 0; });
    out.append(std::string_view(start, at));
    if (at == text.end()) break;
    out += {'\\', letter_for(*at)};
    if (out.back() == 'u') out += {'0', '0', kHexAlphabet[*at >> 4], kHexAlphabet[*at & 15]};
  }
  out += '"';
}

template <class T>
void append_list(std::string& out, const std::vector<T>& items) {
  out += '[';
  for (const T& item : items) {
    if (&item != items.data()) out += ',';
    if constexpr (std::is_same_v<T, std::string_view>) {
      append_string(out, item);
    } else {
      append_list(out, item);
    }
  }
  out += ']';
}

}  // namespace

std::string serialise_event(const EventFields& event) {
  std::string out;
  out.reserve(512 + event.content.size());
  out += "[0,";
  append_string(out, event.pubkey);
  for (const u64 number : {event.created_at, event.kind}) (out += ',') += std::to_string(number);
  append_list(out += ',', event.tags);
  append_string(out += ',', event.content);
  out += ']';
  return out;
}

std::variant<Flaw, SignedEvent> check_event(const EventFields& event, size_t limit,
                                            const Sha2& sha2) {
  SignedEvent out;
  if (!decode_hex(event.pubkey, out.key, kLowerCaseHex)) return flaws::kKeyHex;
  if (!decode_hex(event.sig, out.signature, kLowerCaseHex)) return flaws::kSignatureHex;
  const std::string text = serialise_event(event);
  if (text.size() > limit) return flaws::kTooLarge;
  const Message message{Bytes(reinterpret_cast<const u8*>(text.data()), text.size())};
  const Digest digest = sha2(256, {&message, 1})[0];
  if (!decode_hex(event.id, out.id, kLowerCaseHex) ||
      !std::ranges::equal(out.id, Bytes(digest).first(32))) {
    return flaws::kWrongId;
  }
  return out;
}

}  // namespace batchsig
