// Prime fields in eight lanes. backend/instance.cpp includes this.
#pragma once

BATCHSIG_TARGET_BEGIN(BATCHSIG_IFMA)
#define BATCHSIG_IN_TARGET_REGION

#include "arch/x86/lanes_ifma.hpp"
#include "field/prime_field.hpp"

namespace batchsig {

constexpr Features kTargetNeeds = feature::kAvx2 | feature::kAvx512Ifma;

template <class Modulus>
using TargetField = PrimeField<IfmaLanes, Modulus>;
template <class Modulus>
using AcrossField = PrimeField<IfmaFourLanes, Modulus>;

}  // namespace batchsig
