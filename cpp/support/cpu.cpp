#include "support/cpu.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace batchsig {
namespace {

Cpu detect() {
  Cpu found;
#ifdef __x86_64__
  // The builtin reports a vector extension only if the operating system saves its registers.
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return found;
  const bool ifma = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512ifma");
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx);
  found.level = ifma ? Level::kAvx512Ifma : Level::kAvx2;
  found.adx = (ebx & bit_ADX) != 0;
  found.sha = (ebx & bit_SHA) != 0;
  found.pclmul = __builtin_cpu_supports("pclmul");
  found.vpclmul = ifma && __builtin_cpu_supports("vpclmulqdq");
#ifdef BATCHSIG_SOFTWARE_AVX512
  // The stand-in is slow, so a run must ask for it.
  found.vpclmul = found.pclmul && std::getenv("BATCHSIG_SOFTWARE_AVX512") != nullptr;
  found.level = found.vpclmul ? Level::kAvx512Ifma : Level::kAvx2;
#endif
#endif
  return found;
}

}  // namespace

const Cpu& cpu() {
  static const Cpu found = detect();
  return found;
}

}  // namespace batchsig
