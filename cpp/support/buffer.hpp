// Uninitialised memory, aligned for any vector.
#pragma once

#include <memory>

#include "support/base.hpp"

namespace batchsig {

// Copies share the memory. T must be trivial. Aligning by hand is faster than an aligned allocator.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : memory_(new u8[size * sizeof(T) + kAlignment]) {
    const auto address = reinterpret_cast<std::uintptr_t>(memory_.get());
    data_ = reinterpret_cast<T*>(memory_.get() + (-address & (kAlignment - 1)));
  }

  T* data() const { return data_; }
  T& operator[](size_t i) const { return data_[i]; }

  // The same memory, less its first `start` elements.
  Buffer from(size_t start) const {
    Buffer rest = *this;
    rest.data_ += start;
    return rest;
  }

 private:
  static constexpr size_t kAlignment = 64;
  std::shared_ptr<u8[]> memory_;
  T* data_ = nullptr;
};

}  // namespace batchsig
