#include "scheme/ecdsa.hpp"

#include <stdexcept>

namespace batchsig {
namespace {

Rule rule_for(SignatureFormat format, bool sign_blind) {
  switch (format) {
    case SignatureFormat::kDer:
    case SignatureFormat::kRaw:
      return {.has_sign = false, .modulo_order = true};
    case SignatureFormat::kRecoverable:
    case SignatureFormat::kPoint:
    case SignatureFormat::kEthereum:
      return {.has_sign = !sign_blind};
  }
  throw std::invalid_argument("unknown signature format");
}

enum class Function : u8 { kSha2, kKeccak, kIdentity };

// How a message becomes a digest. Only two hashes leave it as it is: anyone can forge for those.
struct Hashing {
  Function function;
  int bits = 0;
  bool twice = false;
};

Hashing hashing_for(Hash hash) {
  switch (hash) {
    case Hash::kSha224:
      return {Function::kSha2, 224};
    case Hash::kSha256:
      return {Function::kSha2, 256};
    case Hash::kSha384:
      return {Function::kSha2, 384};
    case Hash::kSha512:
      return {Function::kSha2, 512};
    case Hash::kSha256d:
      return {Function::kSha2, 256, true};
    case Hash::kKeccak256:
      return {Function::kKeccak, 256};
    case Hash::kPrehashed:
    case Hash::kDigest:
      return {Function::kIdentity};
  }
  throw std::invalid_argument("unknown hash");
}

}  // namespace

Ecdsa::Ecdsa(const Multiplier& multiplier, const Sha2& sha2, const SchemeOptions& options)
    : Scheme(multiplier, sha2, rule_for(options.format, options.policy == Policy::kSignBlind)),
      parser_(curve.params, options),
      hash_(options.hash),
      format_(options.format) {}

Ecdsa::Completed Ecdsa::complete(std::span<const EncodedPoint> points) const {
  Ints xs, ys;
  Flags signs;
  Indices compressed;
  xs.reserve(points.size());
  ys.reserve(points.size());
  for (const EncodedPoint& point : points) {
    if (!point.has_y) {
      compressed.push_back(static_cast<u32>(xs.size()));
      signs.push_back(point.sign);
    }
    xs.push_back(point.x);
    ys.push_back(point.y);
  }
  const Column x(curve.field(), xs);
  Flags possible(points.size(), 1);
  if (!compressed.empty()) {
    Column y = curve.lift(x.gather(compressed), signs).ordinate;
    if (curve.params.model == Model::kBinary) {
      // The point of order 2 is (0, sqrt(b)), whatever the sign.
      y = select(is_zero(x.gather(compressed)), square(curve.b, curve.params.field_bits() - 1), y);
    } else {
      scatter(~(is_zero(y) & signs), compressed, possible);  // y = 0 cannot be odd.
    }
    scatter(y.values(), compressed, ys);
  }
  const Column y(curve.field(), ys);
  return {x, y, curve.contains(x, y) & possible};
}

DecodedKeys Ecdsa::decode_keys(std::span<const Bytes> keys) const {
  const Int field_size = curve.params.field_size();
  const size_t field_bytes = curve.params.field_bytes();
  Faults faults(keys.size());
  std::vector<EncodedPoint> points(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!parse_point(keys[i], field_bytes, true, points[i])) {
      faults[i] = Fault::kKeyEncoding;
    } else if (points[i].x >= field_size || points[i].y >= field_size) {
      faults[i] = Fault::kKeyRange;
    }
    if (faults[i] != Fault::kNone) points[i] = {curve.params.gx, curve.params.gy, true, false};
  }
  const auto [x, y, on_curve] = complete(points);
  mark(faults, ~on_curve, Fault::kKeyOffCurve);
  const Points packed = curve.pack(x, y);
  if (curve.params.cofactor > 1) {
    for (const u32 i : where(~on_curve)) packed.neutral(i) = 1;
    mark(faults, ~multiplier.in_subgroup(packed.refs()), Fault::kKeySubgroup);
  }
  return {faults, packed.refs(), packed};
}

Fault Ecdsa::check_digest(Bytes message) const {
  if (hash_ != Hash::kPrehashed) return Fault::kNone;
  const size_t size = message.size();
  const bool usual = size == 20 || size == 28 || size == 48 || size == 64;
  return size == 32 || (usual && format_ != SignatureFormat::kEthereum) ? Fault::kNone
                                                                        : Fault::kDigestLength;
}

// Each digest's leading bits, as many as n has.
Ints Ecdsa::digests(const Chunk& chunk, std::span<const u32> items) const {
  const int order_bits = curve.params.n.bits();
  const size_t order_bytes = curve.params.order_bytes();
  Ints values;
  values.reserve(items.size());
  const auto add = [&](Bytes digest) {
    digest = digest.first(std::min(digest.size(), order_bytes));
    const int excess = 8 * static_cast<int>(digest.size()) - order_bits;
    values.push_back(Int::from_big_endian(digest));
    if (excess > 0) values.back() = values.back() >> excess;
  };

  const auto [function, bits, twice] = hashing_for(hash_);
  switch (function) {
    case Function::kIdentity:
      for (const u32 item : items) add(chunk.messages[item]);
      break;
    case Function::kKeccak:
      for (const u32 item : items) add(Bytes(keccak256(chunk.messages[item])).first(bits / 8));
      break;
    case Function::kSha2:
      std::vector<Message> messages(items.size());
      for (size_t i = 0; i < items.size(); ++i) messages[i][0] = chunk.messages[items[i]];
      std::vector<Digest> hashed = sha2(bits, messages);
      if (twice) {
        for (size_t i = 0; i < items.size(); ++i) messages[i][0] = Bytes(hashed[i]).first(bits / 8);
        hashed = sha2(bits, messages);
      }
      for (const Digest& digest : hashed) add(Bytes(digest).first(bits / 8));
  }
  return values;
}

void Ecdsa::read(const Chunk& chunk, std::span<const u32> items, Claims& claims,
                 Faults& faults) const {
  Signature signature;
  std::vector<EncodedPoint> commitments;
  Ints r, s;
  r.reserve(items.size());
  s.reserve(items.size());
  const bool in_full = format_ == SignatureFormat::kPoint;
  Indices passed = sift(
      chunk, items, faults, [&](Bytes bytes) { return parser_.parse(bytes, signature); },
      [&](Bytes message) { return check_digest(message); },
      [&](u32) {
        r.push_back(signature.r);
        s.push_back(signature.s);
        if (in_full) return commitments.push_back(signature.commitment);
        claims.abscissa.push_back(signature.commitment.x);
        claims.sign.push_back(signature.commitment.sign);
      });

  if (in_full) {  // R is checked here, and its claim carries the ordinate.
    const auto [x, y, on_curve] = complete(commitments);
    const Indices kept = where(on_curve);
    for (const u32 i : where(~on_curve)) faults[passed[i]] = Fault::kMismatch;
    append(claims.abscissa, gather(x.values(), kept));
    append(claims.ordinate, gather(y.values(), kept));
    append(claims.sign, gather(curve.signs({x, y, {}}), kept));
    passed = gather(passed, kept);
    r = gather(r, kept);
    s = gather(s, kept);
  }

  const Field& scalars = curve.scalars();
  const Column w = inverse(Column(scalars, s));
  (Column(scalars, digests(chunk, passed)) * w).append_values(claims.u);
  (Column(scalars, r) * w).append_values(claims.v);
  append(claims.item, passed);
}

}  // namespace batchsig
