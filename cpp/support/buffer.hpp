// Uninitialised memory, aligned for any vector.
#pragma once

#include <memory>

#include "support/scratch.hpp"

namespace batchsig {

enum class Use : u8 {
  kScratch,
  // For a table that lasts and is read at random. It takes no more memory than it needs, unless it
  // is large enough for huge pages, which spare the TLB.
  kLookups,
};

std::shared_ptr<void> allocate_aligned(size_t bytes, Use use);

// Copies share the memory. T must be trivial.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size, Use use = Use::kScratch)
      : data_(std::static_pointer_cast<T>(allocate_aligned(size * sizeof(T), use))) {}

  T* data() const { return data_.get(); }
  T& operator[](size_t i) const { return data()[i]; }

  // The same memory, less its first `start` elements.
  Buffer from(size_t start) const {
    Buffer rest;
    rest.data_ = {data_, data() + start};
    return rest;
  }

 private:
  std::shared_ptr<T> data_;
};

}  // namespace batchsig
