// Finds the fastest kernel for a curve or a field. CMakeLists.txt lists the kernels.
#pragma once

#include "agreement/secret_sum.hpp"
#include "mult/multiplier.hpp"

namespace batchsig {

// A curve, with no instruction above `ceiling` or beyond this CPU. Throws if it has no kernel.
struct Context {
  Context(const CurveParams& params, Level ceiling, bool one_lane = false);

  const Level ceiling;
  const Curve curve;
  const Multiplier multiplier;
  // The same curve on one lane, where that is quicker for a signature or two.
  std::unique_ptr<const Context> narrow;
};

// Goes with the curve's portable context. Throws unless it is a Weierstrass curve of prime order.
std::unique_ptr<SecretSums> find_secret_sums(const CurveParams& params);

// What each compiled copy of instance.cpp offers. Each returns null for what the copy cannot serve.
struct Instance {
  Group* (*make_group)(const CurveParams&);
  Field* (*make_prime_field)(const Int&);
  SecretSums* (*make_secret_sums)(const CurveParams&);
};

}  // namespace batchsig
