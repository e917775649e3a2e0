#include "scheme/ed25519.hpp"

#include <stdexcept>

namespace batchsig {
namespace {

// A point of order 8 doubles to y = 0, so its y is a root of d y^4 + 2 y^2 - 1.
constexpr std::array<u64, Int::kWords> kOrderEightY{0x4FD84D3D706A17C7, 0x0F67100D760B3CBA,
                                                    0xC6CC392CFA53202A, 0x7A03AC9277FDC74E};

}  // namespace

Ed25519::Leniency Ed25519::leniency_of(Policy policy) {
  switch (policy) {
    case Policy::kStandard:
    case Policy::kCofactored:
      return {.rule = {.cofactor_doublings = 3}, .small_commitments = true};
    case Policy::kSignBlind:
      return {.rule = {.has_sign = false, .cofactor_doublings = 3}, .small_commitments = true};
    case Policy::kZip215:
      return {.rule = {.cofactor_doublings = 3},
              .any_key = true,
              .small_commitments = true,
              .any_encoding = true};
    case Policy::kOpenssl:
      return {.any_key = true, .small_commitments = true};
    case Policy::kLibsodium:
      return {};
  }
  throw std::invalid_argument("unknown policy");
}

Ed25519::Ed25519(const Multiplier& multiplier, const Sha2& sha2, Policy policy)
    : Scheme(multiplier, sha2, leniency_of(policy).rule),
      takes_(leniency_of(policy)),
      two_to_256_(square(Column::constant(curve.scalars(), Int::power_of_two(128)))) {
  Int y;
  y.word = kOrderEightY;
  const Int& p = curve.params.modulus;
  small_order_ = {1, p - 1, 0, y, p - y};
}

Ed25519::Encoded Ed25519::parse(Bytes bytes) const {
  Encoded point{Int::from_little_endian(bytes.first(kSize))};
  point.sign = point.y.bit(255);
  point.y.word[3] &= ~u64{0} >> 1;
  if (point.y >= curve.params.modulus) {
    point.y = point.y - curve.params.modulus;
    point.canonical = false;
  }
  if (point.sign && (point.y == small_order_[0] || point.y == small_order_[1])) {  // Then x = 0.
    point.sign = point.canonical = false;
  }
  return point;
}

bool Ed25519::has_small_order(const Int& y) const {
  return std::ranges::any_of(small_order_,
                             [&](const Int& x) { return x.word[0] == y.word[0] && x == y; });
}

DecodedKeys Ed25519::decode_keys(std::span<const Bytes> keys) const {
  Faults faults(keys.size());
  Ints ys(keys.size());
  Flags signs(keys.size()), small(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].size() != kSize) {
      faults[i] = Fault::kKeyEncoding;
      continue;
    }
    const Encoded point = parse(keys[i]);
    if (!point.canonical && !takes_.any_key) faults[i] = Fault::kKeyRange;
    ys[i] = point.y;
    signs[i] = !point.sign;  // Q is -A.
    small[i] = !takes_.any_key && has_small_order(point.y);
  }
  DecodedKeys decoded = lift_keys(faults, ys, signs);
  mark(decoded.faults, small, Fault::kKeySmallOrder);
  return decoded;
}

void Ed25519::read(const Chunk& chunk, std::span<const u32> items, Claims& claims,
                   Faults& faults) const {
  Encoded commitment;
  Int s;
  std::vector<Message> challenges;
  challenges.reserve(items.size());
  const auto parse_signature = [&](Bytes bytes) {
    if (bytes.size() != 2 * kSize) return Fault::kSignatureEncoding;
    s = Int::from_little_endian(bytes.last(kSize));
    if (s >= curve.params.n) return Fault::kSignatureRange;
    commitment = parse(bytes);
    if (!commitment.canonical && !takes_.any_encoding) return Fault::kCommitmentEncoding;
    if (!takes_.small_commitments && has_small_order(commitment.y))
      return Fault::kCommitmentSmallOrder;
    return Fault::kNone;
  };
  append(claims.item, sift(chunk, items, faults, parse_signature, any_message, [&](u32 item) {
           claims.u.push_back(s);
           claims.abscissa.push_back(commitment.y);
           claims.sign.push_back(commitment.sign);
           challenges.push_back(
               {chunk.signatures[item].first(kSize), chunk.key(item), chunk.messages[item]});
         }));

  Ints low, high;
  low.reserve(challenges.size());
  high.reserve(challenges.size());
  for (const Digest& digest : sha2(512, challenges)) {
    low.push_back(Int::from_little_endian(Bytes(digest).first(kSize)));
    high.push_back(Int::from_little_endian(Bytes(digest).last(kSize)));
  }
  const Field& scalars = curve.scalars();
  (Column(scalars, low) + Column(scalars, high) * two_to_256_).append_values(claims.v);
}

}  // namespace batchsig
