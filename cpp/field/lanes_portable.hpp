// One lane, in plain C++. This class also states what every kind of lanes must offer.
#pragma once

#include "support/base.hpp"

namespace batchsig {

// `Tag` keeps apart the copies that are compiled for different instruction sets.
template <class Tag>
struct OneLane {
  static constexpr int kCount = 1;
  // Bits in a limb of a prime field.
  static constexpr int kRadix = 56;
  // Whether a product of limbs comes in two halves, of which the high one joins the next column.
  static constexpr bool kSplitsProducts = false;
  // Whether a factor's limbs must lie in [0, 2^kRadix).
  static constexpr bool kNeedsCarriedFactors = false;
  // Whether one instruction shifts a word right and keeps its sign.
  static constexpr bool kShiftsSigned = true;
  // A field of more limbs calls its multiplication, to keep point formulas in the code cache.
  static constexpr int kInlineLimbs = 0;

  using Word = i64;   // A signed 64-bit integer in each lane.
  using Wide = i128;  // A sum of products.

  BATCHSIG_INLINE static Word splat(i64 x) { return x; }
  BATCHSIG_INLINE static Word load(const void* from) { return *static_cast<const i64*>(from); }
  BATCHSIG_INLINE static i64 lane(Word x, int /*index*/) { return x; }
  // Lane i takes the value of lane i ^ distance.
  BATCHSIG_INLINE static Word exchange(Word x, int /*distance*/) { return x; }
  BATCHSIG_INLINE static Word shift_in_zeros(Word x, int count) {
    return static_cast<i64>(static_cast<u64>(x) >> count);
  }

  BATCHSIG_INLINE static Mask nonzero(Word x) { return x != 0; }
  // Has no branch, because key agreement relies on it.
  BATCHSIG_INLINE static Word select(Mask mask, Word yes, Word no) {
    return no ^ ((yes ^ no) & -static_cast<i64>(mask & 1));
  }

  BATCHSIG_INLINE static Wide widen(Word x) { return x; }
  BATCHSIG_INLINE static Word narrow(Wide x) { return static_cast<Word>(x); }
  BATCHSIG_INLINE static Wide add_low(Wide sum, Word a, Word b) { return sum + Wide{a} * b; }
  BATCHSIG_INLINE static Wide add_high(Wide sum, Word /*a*/, Word /*b*/) { return sum; }
  // Right in its low kRadix bits.
  BATCHSIG_INLINE static Word multiply_low(Word a, Word b) {
    return static_cast<i64>(static_cast<u64>(a) * static_cast<u64>(b));
  }
  // For a signed `limb` of kRadix bits, where the product fits a word.
  BATCHSIG_INLINE static Word scale(Word small, i64 limb) { return small * limb; }

  // Turns one row of words for each lane into vectors, and back.
  template <int kWords>
  BATCHSIG_INLINE static void read_rows(const u64* const* rows, Word* out) {
    BATCHSIG_UNROLL
    for (int j = 0; j < kWords; ++j) out[j] = static_cast<i64>(rows[0][j]);
  }
  template <int kWords>
  BATCHSIG_INLINE static void write_rows(const Word* in, u64* const* rows) {
    BATCHSIG_UNROLL
    for (int j = 0; j < kWords; ++j) rows[0][j] = static_cast<u64>(in[j]);
  }
};

struct PortableLanes : OneLane<PortableLanes> {};

}  // namespace batchsig
