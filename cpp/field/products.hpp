// Double-length numbers, a column at a time. Column k has the weight 2^(k radix), and is not
// carried.
#pragma once

#include "support/base.hpp"

namespace batchsig {

template <class Lanes, int kLimbs>
struct Columns {
  using Word = typename Lanes::Word;
  using Wide = typename Lanes::Wide;

  static constexpr bool is_limb(int i) { return 0 <= i && i < kLimbs; }

  struct OfProduct {
    const Word *a, *b;

    BATCHSIG_INLINE Wide column(int k) const {
      Wide sum{};
      BATCHSIG_UNROLL
      for (int i = 0; i < kLimbs; ++i) {
        if (is_limb(k - i)) sum = Lanes::add_low(sum, a[i], b[k - i]);
        if (is_limb(k - 1 - i)) sum = Lanes::add_high(sum, a[i], b[k - 1 - i]);
      }
      return sum;
    }
  };

  struct OfSquare {
    const Word* a;

    BATCHSIG_INLINE Wide column(int k) const {
      // A whole multiplier takes a doubled limb. A split one has no bit to spare.
      constexpr int kEarly = Lanes::kSplitsProducts ? 0 : 1;
      Wide sum{};
      BATCHSIG_UNROLL
      for (int i = 0; i < kLimbs; ++i) {
        const int j = k - i;
        if (i < j && is_limb(j)) sum = Lanes::add_low(sum, a[i] << kEarly, a[j]);
        if (i < j - 1 && is_limb(j - 1)) sum = Lanes::add_high(sum, a[i], a[j - 1]);
      }
      if (kEarly == 0) sum += sum;
      const Word middle = a[k / 2];
      return k % 2 == 0 ? Lanes::add_low(sum, middle, middle)
                        : Lanes::add_high(sum, middle, middle);
    }
  };

  struct OfElement {
    const Word* a;

    BATCHSIG_INLINE Wide column(int k) const { return is_limb(k) ? Lanes::widen(a[k]) : Wide{}; }
  };
};

}  // namespace batchsig
