// The parsers of envelopes. Their twins in src/batchsig/_envelopes/twins.py state the contracts.
#pragma once

#include "backend/registry.hpp"
#include "bindings/interpreter.hpp"
#include "bindings/spans.hpp"
#include "bindings/to_python.hpp"
#include "envelope/base58.hpp"
#include "envelope/base64url.hpp"
#include "envelope/event.hpp"
#include "envelope/json.hpp"
#include "envelope/rlp.hpp"
#include "envelope/transaction.hpp"

namespace batchsig::envelopes {

inline Sha2 quickest_sha2;  // Set once, at import.

inline py::object from_base64url(Bytes text) {
  const size_t size = base64url_bytes(text.size());
  py::bytes decoded(nullptr, size);
  auto* out = reinterpret_cast<u8*>(PyBytes_AS_STRING(decoded.ptr()));
  return decode_base64url(text, {out, size}) ? py::object(std::move(decoded)) : py::none();
}

inline py::object split_token(const py::bytes& token) {
  const Bytes text = bytes_of(token.ptr());
  const std::string_view characters = token;
  const size_t first = characters.find('.'), last = characters.rfind('.');
  if (first == last) return py::none();
  const py::object header = from_base64url(text.first(first));
  const py::object payload = from_base64url(text.subspan(first + 1, last - first - 1));
  const py::object signature = from_base64url(text.subspan(last + 1));
  if (header.is_none() || payload.is_none() || signature.is_none()) return py::none();
  return py::make_tuple(header, payload, to_python<u8>(text.first(last)), signature);
}

inline py::tuple outline(const py::bytes& text) {
  const auto [depth, members] = outline_json(bytes_of(text.ptr()));
  return py::make_tuple(depth, members);
}

// Nothing if the text has a lone surrogate. The view lasts as long as the object.
inline std::optional<std::string_view> utf8_of(const py::handle& text) {
  py::ssize_t size = 0;
  if (const char* data = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) {
    return std::string_view(data, size);
  }
  if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) throw py::error_already_set();
  PyErr_Clear();
  return {};
}

inline py::bytes from_base58(const py::str& text) {
  const auto bytes = decode_base58(utf8_of(text).value_or("?"));
  if (!bytes) throw py::value_error("not base58");
  return to_python<u8>(*bytes);
}

// `work` on each value, without the interpreter's lock.
template <class Values, class Work>
auto map_unlocked(const Values& values, const Work& work) {
  return without_gil([&] {
    std::vector<decltype(work(values[0]))> results;
    results.reserve(values.size());
    for (const auto& value : values) results.push_back(work(value));
    return results;
  });
}

inline py::list keccak256_each(const py::handle& column) {
  py::list digests;
  for (const Digest& digest : map_unlocked(PinnedColumn(column, false).values(), keccak256)) {
    digests.append(to_python<u8>(Bytes(digest).first(32)));
  }
  return digests;
}

inline bool append_field(std::vector<u8>& out, char form, const py::handle& value) {
  if (PyUnicode_Check(value.ptr())) {
    const std::string_view text = utf8_of(value).value_or("");
    return (form == 'n' && rlp::append_hex_number(out, text)) ||
           (form == 'd' && rlp::append_hex_string(out, text));
  }
  if (!PyBytes_Check(value.ptr())) return false;
  const Bytes bytes = bytes_of(value.ptr());
  if (form == 'n') rlp::append_number(out, bytes);
  if (form == 'd') rlp::append_string(out, bytes);
  if (form == 'e') out.insert(out.end(), bytes.begin(), bytes.end());
  return true;
}

inline py::object encode_fields(std::string_view forms, const py::object& fields) {
  const py::tuple values(fields);
  if (forms.size() != values.size()) throw py::value_error("each field needs a form");
  std::vector<u8> contents, list;
  contents.reserve(512);
  for (size_t i = 0; i < forms.size(); ++i) {
    if (!append_field(contents, forms[i], values[i])) return py::none();
  }
  list.reserve(9 + contents.size());
  rlp::append_list_header(list, contents.size());
  list.insert(list.end(), contents.begin(), contents.end());
  return to_python<u8>(list);
}

inline py::tuple read_transactions(const py::handle& raws) {
  const auto outcomes = map_unlocked(PinnedColumn(raws, false).values(), read_transaction);
  py::dict read, flawed;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (const auto* good = std::get_if<Transaction>(&outcomes[i])) {
      const py::object chain = good->chain ? py::object(to_python<u8>(*good->chain)) : py::none();
      read[py::int_(i)] =
          py::make_tuple(chain, to_python<u8>(good->digest), to_python<u8>(good->signature));
    } else {
      const auto& [flaw, field] = std::get<TransactionFlaw>(outcomes[i]);
      flawed[py::int_(i)] = py::make_tuple(flaw, field);
    }
  }
  return py::make_tuple(read, flawed);
}

// Views of an event's fields, or nothing if one has a lone surrogate.
class EventReader {
 public:
  std::optional<EventFields> operator()(const py::handle& event) const {
    bool is_unicode = true;
    const auto text = [&](const py::object& value) {
      const auto view = utf8_of(value);
      is_unicode = is_unicode && view;
      return view.value_or("");
    };
    EventFields fields{text(event[id_]),
                       text(event[pubkey_]),
                       text(event[content_]),
                       text(event[sig_]),
                       event[created_at_].cast<u64>(),
                       event[kind_].cast<u64>(),
                       {}};
    const py::list tags = event[tags_];
    fields.tags.reserve(tags.size());
    for (const py::handle tag : tags) {
      if (!PyList_CheckExact(tag.ptr())) throw py::type_error("a tag is no list");
      const auto words = py::reinterpret_borrow<py::list>(tag);
      fields.tags.emplace_back().reserve(words.size());
      for (size_t i = 0; i < words.size(); ++i) fields.tags.back().push_back(text(words[i]));
    }
    return is_unicode ? std::optional(std::move(fields)) : std::nullopt;
  }

 private:
  py::str id_{"id"}, pubkey_{"pubkey"}, content_{"content"}, sig_{"sig"}, created_at_{"created_at"},
      kind_{"kind"}, tags_{"tags"};
};

// Their text is read without the interpreter's lock, so no other thread may know these events.
inline py::tuple check_events(const py::list& events, size_t limit) {
  std::vector<std::optional<EventFields>> fields;
  fields.reserve(events.size());
  const EventReader reader;
  for (const py::handle event : events) fields.push_back(reader(event));
  const auto outcomes = map_unlocked(fields, [&](const std::optional<EventFields>& event) {
    return event ? check_event(*event, limit, quickest_sha2) : flaws::kNotUnicode;
  });
  py::dict read, flawed;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (const auto* good = std::get_if<SignedEvent>(&outcomes[i])) {
      read[py::int_(i)] = py::make_tuple(to_python<u8>(good->key), to_python<u8>(good->id),
                                         to_python<u8>(good->signature));
    } else {
      flawed[py::int_(i)] = std::get<Flaw>(outcomes[i]);
    }
  }
  return py::make_tuple(read, flawed);
}

inline void bind(py::module_& module) {
  quickest_sha2 = find_sha2(*backends().front());
  module.def("check_events", check_events, kReadyToThrow);
  module.def("encode_fields", encode_fields, kReadyToThrow);
  module.def("from_base58", from_base58, kReadyToThrow);
  module.def("keccak256_each", keccak256_each, kReadyToThrow);
  module.def("outline_json", outline, kReadyToThrow);
  module.def("read_transactions", read_transactions, kReadyToThrow);
  module.def("split_token", split_token, kReadyToThrow);
}

}  // namespace batchsig::envelopes
