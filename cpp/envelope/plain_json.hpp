// Plain JSON, which is how nodes and relays write. Any other text is for a full decoder to judge.
//
// It is JSON in which each value has one spelling, but for white space. A string is UTF-8, and
// escapes only what it must, as briefly as it can, with lower-case hex. A number is an integer
// from 0 to 2^64 - 1, in digits alone. No object repeats a name, or has more than 64 members, and
// values nest at most 8 deep.
//
// A value is a view of its text, from its first character to its last.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "support/base.hpp"

namespace batchsig::plain_json {

using Value = std::string_view;

class Object {
 public:
  // Nothing unless the whole text is a plain object.
  static std::optional<Object> read(std::string_view text);

  size_t size() const { return members_.size(); }

  // It is empty if there is no such member.
  Value operator[](std::string_view name) const;

 private:
  friend class Reader;

  std::vector<std::pair<std::string_view, Value>> members_;
};

// Whether the whole text is a plain array, and `accept` holds for each element in turn.
bool each_element(std::string_view text, const std::function<bool(Value)>& accept);

// These take a value that the above gave.
inline bool is_string(Value value) { return value.starts_with('"'); }
std::optional<u64> integer(Value value);

// What lies between a string's quotes, with its escapes as they stand. It is empty for any other.
inline std::string_view contents(Value value) {
  return is_string(value) ? value.substr(1, value.size() - 2) : "";
}

}  // namespace batchsig::plain_json
