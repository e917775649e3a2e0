// Reduction modulo p = 2^B - c for a small c, by folding the high half onto the low one. Elements
// are held as they are. Factors must be carried, so that no column is negative.
#pragma once

#include "field/moduli.hpp"

namespace batchsig {

template <class Lanes, class Modulus, int kLimbs>
struct FoldingReduction {
  using Word = typename Lanes::Word;
  using Constants = PrimeConstants<Lanes::kRadix, kLimbs>;
  static constexpr int kRadix = Lanes::kRadix;
  static constexpr int kScaleBits = 0;
  static constexpr int kSpare = kRadix * kLimbs - Modulus::kBits;

  // Whether R mod p is a small part of one limb.
  static constexpr bool suits() {
    if constexpr (Modulus::kFixed && Lanes::kNeedsCarriedFactors) {
      return shortfall().bits() + kSpare <= kRadix - 12;
    }
    return false;
  }

  // For T < R^2/16, gives a value just above R/16 at most, which is below 2 U. The limbs come out
  // carried, unless the lanes split their products.
  template <class Number>
  BATCHSIG_INLINE static void reduce(const Number& number, const Constants& /*c*/, Word* out) {
    constexpr bool kSplit = Lanes::kSplitsProducts;
    constexpr i64 kFold = static_cast<i64>(shortfall().word[0]) << kSpare;  // R mod p.
    Word t[2 * kLimbs];
    BATCHSIG_UNROLL
    for (int k = 0; k < 2 * kLimbs; ++k) t[k] = number.column(k);

    // The high half must be carried to be multiplied. A split multiplier masks its factors itself.
    // A whole one leaves columns so long that the two below are carried along, to keep q short.
    BATCHSIG_UNROLL
    for (int k = kSplit ? kLimbs : kLimbs - 2; k + 1 < 2 * kLimbs; ++k) {
      t[k + 1] += Lanes::shift_in_zeros(t[k], kRadix);
      if (!kSplit) t[k] &= kLimbMask;
    }
    const Word fold = Lanes::splat(kFold), unit_fold = Lanes::splat(kFold / 16);
    BATCHSIG_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      out[i] = Lanes::add_low(t[i], t[kLimbs + i], fold);
      if (i > 0) out[i] = Lanes::add_high(out[i], t[kLimbs + i - 1], fold);
    }

    // What is left above R/16 is q R/16, with q about R mod p.
    const Word overflow = Lanes::add_high(Word{}, t[2 * kLimbs - 1], fold);
    const Word q = take_top(out, kRadix - 4) + (overflow << 4);
    out[0] = Lanes::add_low(out[0], q, unit_fold);
    if (kFold >> (kRadix / 2 - 4) != 0) out[1] = Lanes::add_high(out[1], q, unit_fold);
    if (!kSplit) carry(out);
  }

  // `a` in [0, p). The limbs may still need a carry.
  BATCHSIG_INLINE static void to_plain(const Word* a, const Constants& /*c*/, Word* out) {
    constexpr auto kC = static_cast<i64>(shortfall().word[0]);
    for (int i = 0; i < kLimbs; ++i) out[i] = a[i];
    // This fold leaves x < 2 p, and adds c: the sum reaches 2^B exactly if x >= p.
    const Word q = take_top(out, kRadix - kSpare);
    out[0] += Lanes::scale(q + 1, kC);
    carry(out);
    const Word reached = take_top(out, kRadix - kSpare);
    out[0] += Lanes::scale(reached - 1, kC);
  }

 private:
  static constexpr i64 kLimbMask = (i64{1} << kRadix) - 1;

  static constexpr Int shortfall() { return Int::power_of_two(Modulus::kBits) - Modulus::kValue; }

  // Removes and returns the top limb's bits from `position` up.
  BATCHSIG_INLINE static Word take_top(Word* limb, int position) {
    const Word top = limb[kLimbs - 1];
    limb[kLimbs - 1] = top & ((i64{1} << position) - 1);
    return Lanes::shift_in_zeros(top, position);
  }

  BATCHSIG_INLINE static void carry(Word* limb) {
    BATCHSIG_UNROLL
    for (int i = 0; i + 1 < kLimbs; ++i) {
      limb[i + 1] += Lanes::shift_in_zeros(limb[i], kRadix);
      limb[i] &= kLimbMask;
    }
  }
};

}  // namespace batchsig
