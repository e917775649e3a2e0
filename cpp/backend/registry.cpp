#include "backend/registry.hpp"

#include <stdexcept>

namespace batchsig {

#define BATCHSIG_INSTANCE(name, target) extern const Instance name;
#include "instances.inc"
#undef BATCHSIG_INSTANCE

namespace {

struct Target {
  Level level;
  bool Cpu::* extra;  // A feature that the level does not imply.
  bool one_lane;
};

[[maybe_unused]] constexpr Target kIfma{Level::kAvx512Ifma, nullptr, false};
[[maybe_unused]] constexpr Target kVpclmul{Level::kAvx512Ifma, &Cpu::vpclmul, false};
[[maybe_unused]] constexpr Target kAvx2{Level::kAvx2, nullptr, false};
[[maybe_unused]] constexpr Target kMulx{Level::kAvx2, &Cpu::adx, true};
[[maybe_unused]] constexpr Target kPclmul{Level::kAvx2, &Cpu::pclmul, true};
constexpr Target kPortable{Level::kPortable, nullptr, true}, kSoftware = kPortable;

struct Listing {
  const Instance* instance;
  Target target;
};

constexpr Listing kFastestFirst[] = {
#define BATCHSIG_INSTANCE(name, target) {&(name), k##target},
#include "instances.inc"
#undef BATCHSIG_INSTANCE
};

Kernels find_kernels(const CurveParams& curve, Level ceiling, bool one_lane) {
  Kernels found{};
  for (const auto& [instance, target] : kFastestFirst) {
    if (target.level > std::min(ceiling, cpu().level) || (one_lane && !target.one_lane)) continue;
    if (target.extra != nullptr && !(cpu().*target.extra)) continue;
    if (!found.scalars) found.scalars.reset(instance->make_prime_field(curve.n));
    if (!found.group) {
      found.group.reset(instance->make_group(curve));
      found.level = target.level;
    }
  }
  if (!found.group || !found.scalars)
    throw std::invalid_argument("the core lacks this curve's field");
  return found;
}

}  // namespace

Context::Context(const CurveParams& params, Level ceiling, bool one_lane)
    : ceiling(std::min(ceiling, cpu().level)),
      curve(params, find_kernels(params, ceiling, one_lane)),
      multiplier(curve) {
  if (curve.field().lanes == 1) return;
  // A vector of IFMA is as quick as one portable lane, and only optional instructions beat it.
  const Level other = find_kernels(params, ceiling, true).level;
  if (other > Level::kPortable || curve.level() == Level::kAvx2) {
    narrow = std::make_unique<Context>(params, ceiling, true);
  }
}

std::unique_ptr<SecretSums> find_secret_sums(const CurveParams& params) {
  for (const auto& [instance, target] : kFastestFirst) {
    if (target.level != Level::kPortable || params.cofactor != 1) continue;
    if (SecretSums* sums = instance->make_secret_sums(params))
      return std::unique_ptr<SecretSums>(sums);
  }
  throw std::invalid_argument("key agreement needs a Weierstrass curve of prime order");
}

}  // namespace batchsig
