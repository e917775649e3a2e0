// Products of single integers modulo an odd number. A Column would spend more on its conversions.
#pragma once

#include "support/int.hpp"

namespace batchsig {

class Modulus {
 public:
  explicit Modulus(const Int& m);

  // a b modulo m, for b below m, and an `a` of no more words than m.
  Int times(const Int& a, const Int& b) const {
    return divided_product(a, divided_product(b, squared_radix_));
  }

 private:
  // Montgomery's a b / R, where R is 2^64 for each word of m.
  Int divided_product(const Int& a, const Int& b) const;

  Int m_, squared_radix_ = 1;
  int words_;
  u64 inverse_;
};

}  // namespace batchsig
