#include "envelope/plain_json.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "envelope/hex.hpp"

namespace batchsig::plain_json {
namespace {

constexpr int kDeepest = 8;
constexpr size_t kMostMembers = 64;

// The characters of ASCII that stand for themselves in a string.
constexpr std::array<bool, 256> kLiteral = [] {
  std::array<bool, 256> literal{};
  std::fill(literal.begin() + 0x20, literal.begin() + 0x80, true);
  literal['"'] = literal['\\'] = false;
  return literal;
}();

// The size of the plain escape that the text starts with, or 0.
size_t escape_size(std::string_view text) {
  constexpr std::string_view kLetters = "\"\\bfnrt", kHaveLetters = "\b\f\n\r\t";
  if (text.size() > 1 && kLetters.find(text[1]) != std::string_view::npos) return 2;
  u8 code = 0;
  const bool is_plain = text.starts_with("\\u00") &&
                        decode_hex(text.substr(4, 2), {&code, 1}, kLowerCaseHex) && code < 0x20 &&
                        kHaveLetters.find(static_cast<char>(code)) == std::string_view::npos;
  return is_plain ? 6 : 0;
}

// The size of the character beyond ASCII that the text starts with, or 0: RFC 3629, section 3.
size_t character_size(std::string_view text) {
  constexpr u32 kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const size_t size = std::countl_one(static_cast<u8>(text[0]));
  if (size < 2 || size > 4 || size > text.size()) return 0;
  u32 code = static_cast<u8>(text[0]) & 0x7F >> size;
  for (const u8 next : text.substr(1, size - 1)) {
    if (next >> 6 != 2) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeast[size] && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

}  // namespace

// Each method takes one thing off the front of the text, and says whether it was there. `depth`
// counts the arrays and objects that are open.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool end() {
    skip_space();
    return rest_.empty();
  }

  template <class Accept>
  bool array(int depth, const Accept& accept) {
    return sequence("[", "]", depth, [&] {
      Value element;
      return value(depth + 1, element) && accept(element);
    });
  }

  bool object(int depth, Object& out) {
    out.members_.reserve(kMostMembers / 2);
    return sequence("{", "}", depth, [&] {
      Value name, member;
      if (!value(kDeepest, name) || !is_string(name) || !out[contents(name)].empty()) return false;
      if (out.size() == kMostMembers || !mark(":") || !value(depth + 1, member)) return false;
      out.members_.emplace_back(contents(name), member);
      return true;
    });
  }

 private:
  void skip_space() {
    const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
    rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
  }

  bool mark(std::string_view text) {
    skip_space();
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  template <class Entry>
  bool sequence(std::string_view open, std::string_view close, int depth, const Entry& entry) {
    if (depth == kDeepest || !mark(open)) return false;
    if (mark(close)) return true;
    while (entry()) {
      if (!mark(",")) return mark(close);
    }
    return false;
  }

  bool value(int depth, Value& out) {
    if (end()) return false;
    const std::string_view from = rest_;
    if (!any(depth)) return false;
    out = from.substr(0, from.size() - rest_.size());
    return true;
  }

  bool any(int depth) {
    if (rest_[0] == '"') return string();
    if (rest_[0] == '[') return array(depth, [](Value) { return true; });
    if (rest_[0] == '{') {
      Object ignored;
      return object(depth, ignored);
    }
    return mark("null") || mark("true") || mark("false") || number();
  }

  bool string() {
    const auto is_literal = [](char c) { return kLiteral[static_cast<u8>(c)]; };
    for (size_t size = 1; size != 0;) {
      rest_ = {std::ranges::find_if_not(rest_.substr(size), is_literal), rest_.end()};
      if (rest_.empty()) return false;
      if (rest_[0] == '"') return mark("\"");
      size = rest_[0] == '\\' ? escape_size(rest_) : character_size(rest_);
    }
    return false;
  }

  bool number() {
    const Value digits(rest_.begin(),
                       std::ranges::find_if(rest_, [](char c) { return c < '0' || c > '9'; }));
    rest_.remove_prefix(digits.size());
    return integer(digits) && (digits[0] != '0' || digits.size() == 1);
  }

  std::string_view rest_;
};

std::optional<Object> Object::read(std::string_view text) {
  Reader reader(text);
  Object object;
  if (reader.object(0, object) && reader.end()) return object;
  return {};
}

Value Object::operator[](std::string_view name) const {
  for (const auto& [each, value] : members_) {
    if (each == name) return value;
  }
  return {};
}

bool each_element(std::string_view text, const std::function<bool(Value)>& accept) {
  Reader reader(text);
  return reader.array(0, accept) && reader.end();
}

std::optional<u64> integer(Value value) {
  u64 number = 0;
  const auto outcome = std::from_chars(value.data(), value.data() + value.size(), number);
  if (outcome.ec == std::errc{}) return number;
  return {};
}

}  // namespace batchsig::plain_json
