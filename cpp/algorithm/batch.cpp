#include "algorithm/batch.hpp"

#include "mult/simultaneous.hpp"

namespace batchsig {
namespace {

PointSink judge_as(Batch& batch, Algorithm algorithm) {
  return [&batch, algorithm](std::span<const u32> part, const Points& points) {
    batch.decide(algorithm, part,
                 claims_hold(batch.curve, batch.rule, batch.claims, part, points.refs()));
  };
}

void check_individually(Batch& batch, std::span<const u32> which) {
  evaluate_in_lanes(batch.multiplier, batch.keys, batch.claims, which,
                    judge_as(batch, Algorithm::kIndividual));
}

Indices check_by_tables(Batch& batch, std::span<const u32> which, TableUse use) {
  return evaluate_by_tables(batch.multiplier, batch.keys, batch.claims, which, use,
                            judge_as(batch, Algorithm::kTable));
}

void check_by_montgomery(Batch& batch, std::span<const u32> which) {
  const Curve& curve = batch.curve;
  const Claims& claims = batch.claims;
  const int doublings = batch.rule.cofactor_doublings;
  const Points generator = curve.doubled(curve.generator.refs(), doublings);
  for_each_part(which, kTile, [&](std::span<const u32> part) {
    const Points keys = curve.doubled(batch.keys.points(gather(claims.key, part)), doublings);
    const Ints claimed = cleared_abscissas(curve, batch.rule, gather(claims.abscissa, part));
    const Ints computed = simultaneous_abscissas(batch.multiplier, gather(claims.u, part),
                                                 Refs(part.size(), generator[0]),
                                                 gather(claims.v, part), keys.refs());
    Flags same(part.size());
    for (size_t i = 0; i < part.size(); ++i) {
      same[i] = computed[i] != Curve::kNoAbscissa &&
                abscissa_matches(curve, batch.rule, computed[i], claimed[i]);
    }
    batch.decide(Algorithm::kMontgomery, part, same);
  });
}

// Whether R itself is known, in a group where it can be put to use.
bool knows_nonce(const Batch& batch) {
  const CurveParams& curve = batch.curve.params;
  return !batch.rule.modulo_order && (curve.model != Model::kWeierstrass || curve.cofactor == 1);
}

// The fewest claims for which an equation beats single checks, as measured with distinct keys.
size_t break_even(const Batch& batch) {
  const size_t lanes = batch.curve.field().lanes;
  if (lanes != 4) return lanes == 1 ? 4 : 38;
  if (batch.curve.params.model == Model::kEdwards) return 22;
  return batch.multiplier.glv() ? 16 : 9;
}

bool equation_pays(const Batch& batch, size_t claims) {
  // Without the cofactor, an error of small order would pass for some randomizers.
  const bool exact =
      batch.curve.params.model == Model::kEdwards && batch.rule.cofactor_doublings == 0;
  if (exact || !knows_nonce(batch)) return false;
  // A claim whose key is repeated gains half as much again.
  return 3 * claims - std::min(claims, batch.keys.size()) >= 2 * break_even(batch);
}

// Half-size scalars cost a square root and a run of Euclid. Eight lanes do not repay those, and an
// endomorphism already halves the doublings.
bool half_size_pays(const Batch& batch) {
  return knows_nonce(batch) && batch.rule.has_sign && batch.curve.field().lanes < kMaxLanes &&
         !batch.multiplier.glv() && !batch.multiplier.koblitz();
}

void check_automatically(Batch& batch, Indices which) {
  if (equation_pays(batch, which.size()))
    which = check_by_tables(batch, which, TableUse::kOnlyCached);
  if (equation_pays(batch, which.size())) {
    which = check_one_equation(batch, which);
    batch.stats.fallbacks += which.size();
  }
  which = check_by_tables(batch, which, TableUse::kWhereCheaper);
  if (half_size_pays(batch)) which = check_accelerated(batch, which);
  check_individually(batch, which);
}

}  // namespace

void decide_all(Batch& batch) {
  const Indices all = all_positions(batch.claims.size());
  Indices rest;
  switch (batch.method.algorithm) {
    case Algorithm::kAuto:
      return check_automatically(batch, all);
    case Algorithm::kIndividual:
      return check_individually(batch, all);
    case Algorithm::kMontgomery:
      return check_by_montgomery(batch, all);
    case Algorithm::kTable:
      rest = check_by_tables(batch, all, TableUse::kAlways);
      break;
    case Algorithm::kNPrime:
      rest = check_one_equation(batch, all);
      break;
    case Algorithm::kAccelerated:
      rest = check_accelerated(batch, all);
      break;
    default:
      rest = check_sub_batches(batch, all);
  }
  batch.stats.fallbacks += rest.size();
  check_individually(batch, rest);
}

}  // namespace batchsig
