// Uninitialised memory, aligned for any vector.
#pragma once

#include <sys/mman.h>

#include <memory>

#include "support/base.hpp"

namespace batchsig {

// Copies share the memory. T must be trivial. Aligning by hand is faster than an aligned allocator.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : memory_(new u8[size * sizeof(T) + kAlignment]) {
    data_ = reinterpret_cast<T*>(aligned(memory_.get(), kAlignment));
  }

  // For a table that lasts and is read at random: asks for huge pages, which spare the TLB.
  static Buffer for_lookups(size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr size_t kHugePage = size_t{2} << 20;
    if (size * sizeof(T) >= kHugePage) {
      const size_t bytes = round_up(size * sizeof(T), kHugePage), mapped = bytes + kHugePage;
      void* pages =
          mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (pages == MAP_FAILED) throw std::bad_alloc();
      Buffer buffer;
      buffer.memory_.reset(static_cast<u8*>(pages), [mapped](u8* start) { munmap(start, mapped); });
      buffer.data_ = reinterpret_cast<T*>(aligned(buffer.memory_.get(), kHugePage));
      madvise(buffer.data_, bytes, MADV_HUGEPAGE);
      return buffer;
    }
#endif
    return Buffer(size);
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

  static u8* aligned(u8* start, size_t alignment) {
    return start + (-reinterpret_cast<std::uintptr_t>(start) & (alignment - 1));
  }

  std::shared_ptr<u8[]> memory_;
  T* data_ = nullptr;
};

}  // namespace batchsig
