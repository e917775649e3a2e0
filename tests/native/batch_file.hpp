// A batch as bytes, which tests/support/batch_file.py writes. Any bytes are some batch.
//
// Four bytes choose the curve, the format (5 is BIP-340), the hash and the policy. Then come a key,
// a message and a signature for each item, each after a byte with its length.
#pragma once

#include "curves.hpp"
#include "scheme/bip340.hpp"
#include "scheme/ecdsa.hpp"
#include "scheme/ed25519.hpp"
#include "scheme/engine.hpp"

namespace batchsig {

struct BatchFile {
  static constexpr size_t kHeader = 4;

  const NamedCurve& curve;
  u8 format;
  Hash hash;
  Policy policy;
  std::vector<Bytes> columns[3];

  explicit BatchFile(Bytes data)
      : curve(kCurves[data[0] % std::size(kCurves)]),
        format(data[1] % (curve.name == "secp256k1" ? 6 : 4)),
        hash(static_cast<Hash>(data[2] % 8)),
        policy(static_cast<Policy>(data[3] % 6)) {
    data = data.subspan(kHeader);
    for (size_t i = 0; !data.empty() && data[0] < data.size(); ++i) {
      columns[i % 3].push_back(data.subspan(1, data[0]));
      data = data.subspan(1 + data[0]);
    }
    for (auto& column : columns) column.resize(columns[2].size());
  }

  size_t size() const { return columns[2].size(); }

  std::unique_ptr<Scheme> scheme(Level level) const {
    const Multiplier& multiplier = context_of(curve, level).multiplier;
    if (curve.params.model == Model::kEdwards)
      return std::make_unique<Ed25519>(multiplier, level, policy);
    if (format == 5) return std::make_unique<Bip340>(multiplier, level);
    return std::make_unique<Ecdsa>(multiplier, level, hash, static_cast<SignatureFormat>(format),
                                   false, policy == Policy::kSignBlind);
  }

  Faults judge(Level level, const Method& method) const {
    Engine engine(scheme(level), nullptr, method, size_t{1} << 20);
    return engine.verify({columns[0], columns[1], columns[2]}, size()).faults;
  }
};

}  // namespace batchsig
