#include "scheme/bip340.hpp"

#include <string_view>

namespace batchsig {
namespace {

Digest doubled_tag() {
  constexpr std::string_view kTag = "BIP0340/challenge";
  const Message message{Bytes(reinterpret_cast<const u8*>(kTag.data()), kTag.size())};
  Digest digest = Sha2{}(256, {&message, 1})[0];
  std::copy_n(digest.begin(), digest.size() / 2, digest.begin() + digest.size() / 2);
  return digest;
}

}  // namespace

Bip340::Bip340(const Multiplier& multiplier, const Sha2& sha2)
    : Scheme(multiplier, sha2, {}), tag_(doubled_tag()) {}

DecodedKeys Bip340::decode_keys(std::span<const Bytes> keys) const {
  Faults faults(keys.size());
  Ints xs(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].size() != kSize) {
      faults[i] = Fault::kKeyEncoding;
      continue;
    }
    xs[i] = Int::from_big_endian(keys[i]);
    if (xs[i] >= curve.params.modulus) faults[i] = Fault::kKeyRange;
  }
  return lift_keys(faults, xs, Flags(keys.size(), 1));  // Q is -P, whose y is odd.
}

void Bip340::read(const Chunk& chunk, std::span<const u32> items, Claims& claims,
                  Faults& faults) const {
  const Int& n = curve.params.n;
  Int r, s;
  std::vector<Message> challenges;
  challenges.reserve(items.size());
  const auto parse_signature = [&](Bytes bytes) {
    if (bytes.size() != 2 * kSize) return Fault::kSignatureEncoding;
    r = Int::from_big_endian(bytes.first(kSize));
    s = Int::from_big_endian(bytes.last(kSize));
    return r < curve.params.modulus && s < n ? Fault::kNone : Fault::kSignatureRange;
  };
  append(claims.item, sift(chunk, items, faults, parse_signature, any_message, [&](u32 item) {
           claims.u.push_back(s);
           claims.abscissa.push_back(r);
           claims.sign.push_back(0);
           challenges.push_back(
               {tag_, chunk.signatures[item].first(kSize), chunk.key(item), chunk.messages[item]});
         }));
  for (const Digest& digest : sha2(256, challenges)) {
    const Int e = Int::from_big_endian(Bytes(digest).first(kSize));
    claims.v.push_back(e < n ? e : e - n);
  }
}

}  // namespace batchsig
