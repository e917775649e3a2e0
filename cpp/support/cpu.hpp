// Which optional instructions may be used.
#pragma once

#include "support/base.hpp"

namespace batchsig {

// A back end is a ceiling: each level adds instructions to those below it.
enum class Level : u8 { kPortable, kAvx2, kAvx512Ifma };

// What both the CPU and the operating system support.
struct Cpu {
  Level level = Level::kPortable;
  bool adx = false, sha = false, pclmul = false, vpclmul = false;
};

const Cpu& cpu();

}  // namespace batchsig
