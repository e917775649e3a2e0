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

void check_automatically(Batch& batch, Indices which) {
  const CurveParams& params = batch.curve.params;
  const Rule& rule = batch.rule;
  const bool edwards = params.model == Model::kEdwards;
  // One equation needs each R itself, and a group in which no small order can hide an error.
  const bool equation_is_sound =
      !rule.modulo_order && (edwards ? rule.cofactor_doublings > 0
                                     : params.cofactor == 1 || params.model == Model::kBinary);
  const size_t least_for_equation = 3 + 3 * batch.curve.field().lanes;
  if (equation_is_sound && which.size() >= least_for_equation) {
    which = check_by_tables(batch, which, TableUse::kOnlyCached);
    if (which.size() >= least_for_equation) {
      which = check_one_equation(batch, which);
      batch.stats.fallbacks += which.size();
    }
  }
  which = check_by_tables(batch, which, TableUse::kWhereCheaper);
  if (edwards && rule.has_sign) which = check_accelerated(batch, which);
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
