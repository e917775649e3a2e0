// One field and one model of curve, on one instruction set. CMakeLists.txt compiles this many
// times, defining BATCHSIG_NAME, BATCHSIG_MODULUS, BATCHSIG_SHAPE and one BATCHSIG_FOR_ macro.

#include "backend/registry.hpp"
#include "field/moduli.hpp"
#include "support/euclid.hpp"
#include "support/target.hpp"

#if defined(BATCHSIG_FOR_Ifma)
BATCHSIG_TARGET_BEGIN(BATCHSIG_IFMA)
#include "field/lanes_ifma.hpp"
#define BATCHSIG_FIELD PrimeField<IfmaLanes, moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Avx2)
BATCHSIG_TARGET_BEGIN(BATCHSIG_AVX2)
#include "field/lanes_avx2.hpp"
#define BATCHSIG_FIELD PrimeField<Avx2Lanes, moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Mulx)
BATCHSIG_TARGET_BEGIN(BATCHSIG_MULX)
#include "field/mulx_field.hpp"
#define BATCHSIG_FIELD MulxField<moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Portable)
#include "field/lanes_portable.hpp"
#define BATCHSIG_FIELD PrimeField<PortableLanes, moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Vpclmul)
BATCHSIG_TARGET_BEGIN(BATCHSIG_VPCLMUL)
#include "field/lanes_vpclmul.hpp"
#define BATCHSIG_FIELD BinaryField<VpclmulLanes, moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Pclmul)
BATCHSIG_TARGET_BEGIN(BATCHSIG_PCLMUL)
#include "field/lanes_pclmul.hpp"
#define BATCHSIG_FIELD BinaryField<PclmulLanes, moduli::BATCHSIG_MODULUS>
#elif defined(BATCHSIG_FOR_Software)
#include "field/lanes_software_carryless.hpp"
#define BATCHSIG_FIELD BinaryField<SoftwareCarryless, moduli::BATCHSIG_MODULUS>
#endif

#include "agreement/secret_kernel.hpp"
#include "curve/edwards.hpp"
#include "curve/group_kernel.hpp"
#include "curve/lopez_dahab.hpp"
#include "curve/weierstrass.hpp"
#include "field/binary_field.hpp"
#include "field/prime_field.hpp"

namespace batchsig {
namespace {

using F = BATCHSIG_FIELD;
using Kernel = GroupKernel<F, BATCHSIG_SHAPE<F>>;

Group* make_group(const CurveParams& curve) {
  return Kernel::accepts(curve) ? new Kernel(curve) : nullptr;
}

Field* make_prime_field(const Int& p) {
  return std::is_same_v<F::Element, Residue<F>> && F::accepts(p) ? new FieldKernel<F>(p) : nullptr;
}

SecretSums* make_secret_sums([[maybe_unused]] const CurveParams& curve) {
#ifdef BATCHSIG_FOR_Portable
  if (curve.model == Model::kWeierstrass && Kernel::accepts(curve))
    return new SecretKernel<F>(curve);
#endif
  return nullptr;
}

}  // namespace

extern const Instance BATCHSIG_NAME{make_group, make_prime_field, make_secret_sums};

}  // namespace batchsig

#if !defined(BATCHSIG_FOR_Portable) && !defined(BATCHSIG_FOR_Software)
BATCHSIG_TARGET_END
#endif
