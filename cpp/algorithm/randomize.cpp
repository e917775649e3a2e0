#include "algorithm/randomize.hpp"

#include "support/random.hpp"

namespace batchsig {

Randomized randomize(const Batch& batch, std::span<const u32> which) {
  const Method& method = batch.method;
  const Field& scalars = batch.curve.scalars();
  Randomized out;
  out.key = gather(batch.claims.key, which);
  if (method.randomizer == Randomizer::kNone) {
    out.z = Ints(which.size(), 1);
    out.u = gather(batch.claims.u, which);
    out.v = gather(batch.claims.v, which);
    return out;
  }
  out.z = random_scalars(which.size(), method.randomizer_bits, scalars.modulus);
  out.u.reserve(which.size());
  out.v.reserve(which.size());
  for_each_part(which, kTile, [&](std::span<const u32> part) {
    const Column z(scalars, std::span(out.z).subspan(out.u.size(), part.size()));
    (z * Column(scalars, gather(batch.claims.u, part))).append_values(out.u);
    (z * Column(scalars, gather(batch.claims.v, part))).append_values(out.v);
  });
  return out;
}

}  // namespace batchsig
