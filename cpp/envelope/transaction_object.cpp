#include "envelope/transaction_object.hpp"

#include <algorithm>

#include "envelope/plain_json.hpp"
#include "envelope/rlp.hpp"

namespace batchsig {
namespace {

using plain_json::contents, plain_json::Object, plain_json::Value;
using Rlp = std::vector<u8>;

// Each of these appends one item, and says whether the value had its form.
using Encoder = bool (*)(Rlp& out, Value value);

struct Member {
  std::string_view name;
  Encoder encode;
};

bool is_absent(Value value) { return value.empty() || value == "null"; }

bool quantity(Rlp& out, Value value) { return rlp::append_hex_number(out, contents(value)); }
bool octets(Rlp& out, Value value) { return rlp::append_hex_string(out, contents(value)); }

// Without one, the transaction creates a contract.
bool recipient(Rlp& out, Value value) { return octets(out, is_absent(value) ? R"("0x")" : value); }

template <Encoder kEncode>
bool array_of(Rlp& out, Value array) {
  Rlp items;
  const bool fits =
      plain_json::each_element(array, [&](Value each) { return kEncode(items, each); });
  rlp::append_list(out, items);
  return fits;
}

bool append_members(Rlp& out, const Object& object, std::span<const Member> members) {
  return std::ranges::all_of(members,
                             [&](Member each) { return each.encode(out, object[each.name]); });
}

template <const auto& kMembers>
bool object_of(Rlp& out, Value value) {
  const std::optional<Object> object = Object::read(value);
  Rlp fields;
  if (!object || !append_members(fields, *object, kMembers)) return false;
  rlp::append_list(out, fields);
  return true;
}

constexpr Member kChain{"chainId", quantity}, kNonce{"nonce", quantity},
    kPrice{"gasPrice", quantity}, kTip{"maxPriorityFeePerGas", quantity},
    kCap{"maxFeePerGas", quantity}, kGas{"gas", quantity}, kTo{"to", recipient},
    kValue{"value", quantity}, kInput{"input", octets}, kAccount{"address", octets},
    kR{"r", quantity}, kS{"s", quantity};
constexpr std::array kAccessEntry{kAccount, Member{"storageKeys", array_of<octets>}};
constexpr std::array kDelegation{kChain, kAccount, kNonce, Member{"yParity", quantity}, kR, kS};
constexpr Member kAccess{"accessList", array_of<object_of<kAccessEntry>>},
    kBlobCap{"maxFeePerBlobGas", quantity}, kBlobs{"blobVersionedHashes", array_of<octets>},
    kDelegations{"authorizationList", array_of<object_of<kDelegation>>};

template <const Member&... kMembers>
constexpr std::array kInOrder{kMembers...};

// By type, the fields before v.
constexpr std::span<const Member> kLayouts[] = {
    kInOrder<kNonce, kPrice, kGas, kTo, kValue, kInput>,
    kInOrder<kChain, kNonce, kPrice, kGas, kTo, kValue, kInput, kAccess>,
    kInOrder<kChain, kNonce, kTip, kCap, kGas, kTo, kValue, kInput, kAccess>,
    kInOrder<kChain, kNonce, kTip, kCap, kGas, kTo, kValue, kInput, kAccess, kBlobCap, kBlobs>,
    kInOrder<kChain, kNonce, kTip, kCap, kGas, kTo, kValue, kInput, kAccess, kDelegations>};

// Whether the value is absent or has the form. `out` gets its bytes.
bool read_stated(Value value, Encoder encode, std::optional<std::vector<u8>>& out) {
  if (is_absent(value)) return true;
  Rlp item;
  if (!encode(item, value)) return false;
  Bytes rest = item;
  const Bytes bytes = rlp::next(rest).contents;
  out.emplace(bytes.begin(), bytes.end());
  return true;
}

}  // namespace

std::optional<EncodedObject> encode_object(std::string_view text) {
  const std::optional<Object> read = Object::read(text);
  if (!read) return {};
  const Object& object = *read;
  if (!object["data"].empty()) return {};  // Another name for `input`.

  constexpr std::string_view kTypes[] = {"0x0", "0x1", "0x2", "0x3", "0x4"};
  const std::string_view named = is_absent(object["type"]) ? "0x0" : contents(object["type"]);
  const size_t type = std::ranges::find(kTypes, named) - std::begin(kTypes);
  if (type == std::size(kTypes)) return {};

  Value v = object["v"];
  if (const Value parity = object["yParity"]; type != 0 && !is_absent(parity)) {
    if (!is_absent(v) && v != parity) return {};
    v = parity;
  }
  Rlp fields;
  fields.reserve(text.size() / 2);
  EncodedObject out;
  const bool fits = append_members(fields, object, kLayouts[type]) && quantity(fields, v) &&
                    append_members(fields, object, kInOrder<kR, kS>) &&
                    (type != 0 || read_stated(object["chainId"], quantity, out.chain)) &&
                    read_stated(object["hash"], octets, out.hash) &&
                    read_stated(object["from"], octets, out.sender);
  if (!fits) return {};
  if (type != 0) out.raw.push_back(static_cast<u8>(type));
  rlp::append_list(out.raw, fields);
  return out;
}

}  // namespace batchsig
