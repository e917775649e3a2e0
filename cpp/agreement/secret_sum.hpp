// Multiplication by secret scalars. This folder holds the only code that touches secrets: none of
// it may branch on one, or use one as an address. tests/constant_time checks the compiled code.
#pragma once

#include "mult/tables.hpp"

namespace batchsig {

// The compiler may not drop these stores.
inline void wipe(void* memory, size_t size) {
  std::memset(memory, 0, size);
  __asm__ volatile("" : : "r"(memory) : "memory");
}

// Wipes itself, also when an exception passes.
template <class T>
struct Secret {
  T value{};

  Secret() = default;
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret() { wipe(&value, sizeof value); }
};

// A secret scalar in [0, 2^bits), times a public point of the portable back end.
struct SecretTerm {
  static constexpr Layout kLayout{5};

  Secret<Int> scalar;
  int bits = 0;
  TableView table{};  // With no neutral entry.
};

// For a Weierstrass curve of prime order.
class SecretSums {
 public:
  SecretSums() = default;
  SecretSums(const SecretSums&) = delete;
  SecretSums& operator=(const SecretSums&) = delete;
  virtual ~SecretSums() = default;

  // Sets x to that of the sum, and returns 1; or, if the sum is neutral, 0. Both are secret.
  virtual Mask abscissa(std::span<const SecretTerm> terms, Int& x) const = 0;
};

}  // namespace batchsig
