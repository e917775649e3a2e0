// The claims of one chunk on their way to verdicts, and the algorithms that decide them.
#pragma once

#include "algorithm/evaluate.hpp"

namespace batchsig {

enum class Algorithm : u8 {
  kAuto,
  kIndividual,
  kTable,
  kN,
  kNPrime,
  kS1,
  kS1Prime,
  kS2,
  kS2Prime,
  kSP,
  kAccelerated,
  kMontgomery,
};
inline constexpr size_t kAlgorithmCount = 12;

enum class Randomizer : u8 { kNumeric, kSeminumeric, kLadder, kNone };

struct Method {
  Algorithm algorithm = Algorithm::kAuto;
  Randomizer randomizer = Randomizer::kNumeric;
  int randomizer_bits = 128;
  size_t sub_batch = 0;  // With N', 0 stands for the whole chunk.
};

struct Stats {
  std::array<size_t, kAlgorithmCount> decided{};
  size_t equations = 0, fallbacks = 0;
};

struct Batch {
  const Multiplier& multiplier;
  const Curve& curve;
  const Rule& rule;
  const Method& method;
  const Claims& claims;
  KeyRing& keys;
  Flags valid = Flags(claims.size());
  Stats stats = {};

  void accept(Algorithm algorithm, std::span<const u32> which) {
    decide(algorithm, which, Flags(which.size(), 1));
  }

  // Only an exact check of each claim by itself may reject.
  void decide(Algorithm algorithm, std::span<const u32> which, const Flags& verdicts) {
    scatter(verdicts, which, valid);
    stats.decided[static_cast<size_t>(algorithm)] += which.size();
  }
};

// Decides every claim, by batch.method.
void decide_all(Batch& batch);

// Each of these decides what it can of `which`, and returns the rest.

// N': one multi-scalar multiplication for many claims whose R is known.
Indices check_one_equation(Batch& batch, std::span<const u32> which);
// N, S1, S1', S2, S2' and SP: small equations that hold for some choice of the signs.
Indices check_sub_batches(Batch& batch, std::span<const u32> which);
// Antipa and others: each claim by itself, with scalars of half the length.
Indices check_accelerated(Batch& batch, std::span<const u32> which);

}  // namespace batchsig
