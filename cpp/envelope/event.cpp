#include "envelope/event.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "envelope/hex.hpp"
#include "envelope/plain_json.hpp"

namespace batchsig {
namespace {

using plain_json::contents, plain_json::each_element, plain_json::is_string;
using plain_json::Object, plain_json::Value;

// The last element of ["EVENT", event] or ["EVENT", subscription, event]. Any other text is itself.
std::string_view without_message(std::string_view text) {
  std::array<Value, 3> parts;
  size_t size = 0;
  const bool is_short_array = each_element(text, [&](Value part) {
    if (size == parts.size()) return false;
    parts[size++] = part;
    return true;
  });
  const bool has_event = size == 2 || (size == 3 && is_string(parts[1]));
  return is_short_array && has_event && parts[0] == R"("EVENT")" ? parts[size - 1] : text;
}

// Copies an array without its white space, through `append` for each element.
template <class Append>
bool append_array(std::string& out, Value array, const Append& append) {
  out += '[';
  const bool is_array = each_element(array, [&](Value element) {
    if (out.back() != '[') out += ',';
    return append(element);
  });
  out += ']';
  return is_array;
}

// The text whose hash is the id, unless a field has the wrong type. Plain JSON spells a string as
// that text must, so each is copied as it stands.
std::optional<std::string> serialise(const Object& event, size_t room) {
  std::string out;
  out.reserve(room);
  const auto append_string = [&](Value value) {
    out += value;
    return is_string(value);
  };
  const auto append_integer = [&](Value value, u64 most) {
    out += value;
    const std::optional<u64> number = plain_json::integer(value);
    return number && *number <= most;
  };
  const auto append_tag = [&](Value tag) {
    return append_array(out, tag, append_string) && !out.ends_with("[]");
  };
  out += "[0,";
  bool fits = append_string(event["pubkey"]);
  out += ',';
  fits &= append_integer(event["created_at"], std::numeric_limits<i64>::max());
  out += ',';
  fits &= append_integer(event["kind"], 65535);
  out += ',';
  fits &= append_array(out, event["tags"], append_tag);
  out += ',';
  fits &= append_string(event["content"]);
  out += ']';
  return fits ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace

std::variant<Flaw, SignedEvent> check_event(std::string_view text, const Sha2& sha2) {
  const std::optional<Object> event = Object::read(without_message(text));
  if (!event || event->size() != 7) return flaws::kNotPlain;
  const Value id = (*event)["id"], key = (*event)["pubkey"], signature = (*event)["sig"];
  const std::optional<std::string> signed_text = serialise(*event, text.size());
  if (!signed_text || !is_string(id) || !is_string(signature)) return flaws::kNotPlain;

  SignedEvent out;
  if (!decode_hex(contents(key), out.key, kLowerCaseHex)) return flaws::kKeyHex;
  if (!decode_hex(contents(signature), out.signature, kLowerCaseHex)) return flaws::kSignatureHex;
  const Message message{
      Bytes(reinterpret_cast<const u8*>(signed_text->data()), signed_text->size())};
  const Digest digest = sha2(256, {&message, 1})[0];
  if (!decode_hex(contents(id), out.id, kLowerCaseHex) ||
      !std::ranges::equal(out.id, Bytes(digest).first(32))) {
    return flaws::kWrongId;
  }
  return out;
}

}  // namespace batchsig
