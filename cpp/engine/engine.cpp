#include "engine/engine.hpp"

#include "algorithm/auto.hpp"
#include "engine/dispatch.hpp"
#include "scheme/ecdsa_encoding.hpp"
#include "support/euclid.hpp"

namespace batchsig {
namespace {

void append_big_endian(std::vector<u8>& out, const Int& value, size_t width) {
  out.resize(out.size() + width);
  value.to_big_endian(std::span(out).last(width));
}

}  // namespace

Engine::Engine(const Context& context, const SchemeOptions& options, const Method& method,
               size_t cache_bytes, decltype(&make_scheme) make)
    : options_(options),
      scheme_(make(context.multiplier, context.sha2, options)),
      method_(method),
      cache_(context.narrow ? cache_bytes / 4 * 3 : cache_bytes) {
  scheme_->rule.require(method.algorithm, context.curve.params);
  if (context.narrow) {
    narrow_ = std::make_unique<Engine>(*context.narrow, options, method, cache_bytes / 4, make);
    most_for_narrow_ = most_for_one_lane(context.narrow->multiplier, context.multiplier);
  }
}

KeyRing Engine::key_ring(const Chunk& chunk, size_t total) {
  const auto decode = [&](std::span<const Bytes> keys) { return scheme_->read_keys(keys); };
  return {cache_, decode, chunk.keys, chunk.size(), total};
}

Claims Engine::read(const Chunk& chunk, const KeyRing& keys, Faults& faults) const {
  Indices items;
  faults.assign(chunk.size(), Fault::kUnjudged);
  items.reserve(chunk.size());
  for (u32 item = 0; item < chunk.size(); ++item) {
    if (const Fault fault = keys.fault(keys.key_of(item)); fault == Fault::kNone) {
      items.push_back(item);
    } else {
      faults[item] = fault;
    }
  }
  Claims claims;
  for (Ints* numbers : {&claims.u, &claims.v, &claims.abscissa}) numbers->reserve(items.size());
  for_each_part(items, kTile,
                [&](std::span<const u32> part) { scheme_->read(chunk, part, claims, faults); });
  claims.key.reserve(claims.size());
  for (const u32 item : claims.item) claims.key.push_back(keys.key_of(item));
  return claims;
}

Outcome Engine::verify(const Chunk& chunk, size_t total) {
  if (narrow_ && total <= most_for_narrow_) return narrow_->verify(chunk, total);
  Outcome outcome;
  KeyRing keys = key_ring(chunk, total);
  const Claims claims = read(chunk, keys, outcome.faults);
  Batch batch(scheme_->multiplier, scheme_->rule, method_, claims, keys);
  decide_all(batch);
  for (size_t i = 0; i < claims.size(); ++i) {
    outcome.faults[claims.item[i]] = batch.valid()[i] ? Fault::kNone : Fault::kMismatch;
  }
  outcome.stats = batch.stats;
  return outcome;
}

Encodings Engine::add_recovery_ids(const Chunk& chunk) {
  const Curve& curve = scheme_->curve;
  const SignatureParser parser(curve.params, options_);
  Faults faults;
  KeyRing keys = key_ring(chunk, chunk.size());
  const Claims claims = read(chunk, keys, faults);
  // The result is stored, so no option may weaken it; and only those who chose equations get any.
  const bool batched =
      method_.algorithm == Algorithm::kAuto || method_.algorithm == Algorithm::kTwoPass;
  const Method method{
      .algorithm = batched ? method_.algorithm : Algorithm::kTable,
      .randomizer_bits = std::max(method_.randomizer_bits, Method().randomizer_bits)};
  Batch batch(scheme_->multiplier, scheme_->rule, method, claims, keys);
  batch.wants_commitments = true;
  if (batched) {
    decide_all(batch);
  } else {
    const Indices all = all_positions(claims.size());
    const TableChoices tables = Planner(batch).choose_tables(claims, all, Rival::kAlone);
    check_individually(batch, check_by_tables(batch, all, tables));
  }

  Encodings out(chunk.size());
  for_each_part(where(batch.valid()), kTile, [&](Part part) {
    const Affine commitments = curve.unpack(gather(batch.commitments, part));
    const Ints xs = commitments.abscissa.values();
    const Flags signs = curve.signs(commitments);
    for (size_t i = 0; i < part.size(); ++i) {
      const u32 item = claims.item[part[i]];
      Signature signature;
      parser.parse(chunk.signatures[item], signature);
      out[item].reserve(2 * curve.params.order_bytes() + 1);
      append_big_endian(out[item], signature.r, curve.params.order_bytes());
      append_big_endian(out[item], signature.s, curve.params.order_bytes());
      out[item].push_back(
          static_cast<u8>(2 * divide(xs[i], curve.params.n).quotient.word[0] + signs[i]));
    }
  });
  return out;
}

// Q = (1/v) R - (u/v) G
Encodings Engine::recover(const Chunk& chunk) const {
  const Curve& curve = scheme_->curve;
  Encodings out(chunk.size());
  Faults faults(chunk.size(), Fault::kUnjudged);
  for_each_part(all_positions(chunk.size()), kTile, [&](std::span<const u32> items) {
    Claims claims;
    scheme_->read(chunk, items, claims, faults);
    const Commitments commitments = find_commitments(scheme_->multiplier, scheme_->rule, claims,
                                                     all_positions(claims.size()), true);
    if (commitments.which.empty()) return;
    const Column w = inverse(Column(curve.scalars(), gather(claims.v, commitments.which)));
    const Column u = -(Column(curve.scalars(), gather(claims.u, commitments.which)) * w);
    const Affine keys = curve.unpack(
        scheme_->multiplier.multiply(u.values(), w.values(), commitments.points).refs());
    const Ints xs = keys.abscissa.values(), ys = keys.ordinate.values();
    for (const u32 i : where(~keys.neutral)) {
      std::vector<u8>& key = out[claims.item[commitments.which[i]]];
      key.reserve(1 + 2 * curve.params.field_bytes());
      key.push_back(4);
      append_big_endian(key, xs[i], curve.params.field_bytes());
      append_big_endian(key, ys[i], curve.params.field_bytes());
    }
  });
  return out;
}

}  // namespace batchsig
