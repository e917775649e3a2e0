#include "envelope/json.hpp"

#include <algorithm>
#include <cstring>

namespace batchsig {
namespace {

// The position of the quote that closes the string opened at `at`, or else the text's size.
size_t end_of_string(Bytes text, size_t at) {
  while (const void* quote = std::memchr(text.data() + at + 1, '"', text.size() - at - 1)) {
    at = static_cast<const u8*>(quote) - text.data();
    size_t backslashes = 0;
    while (text[at - 1 - backslashes] == '\\') ++backslashes;  // The opening quote stops this.
    if (backslashes % 2 == 0) return at;
  }
  return text.size();
}

}  // namespace

JsonOutline outline_json(Bytes text) {
  JsonOutline outline;
  i64 open = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const u8 mark = text[at];
    if (mark == '"') at = end_of_string(text, at);
    if (mark == ':') ++outline.members;
    if (mark == '[' || mark == '{') outline.depth = std::max(outline.depth, ++open);
    if (mark == ']' || mark == '}') --open;
  }
  return outline;
}

}  // namespace batchsig
