// Judges one chunk at a time, from any number of threads. src/batchsig/_engines has the contract.
#pragma once

#include "algorithm/batch.hpp"
#include "backend/registry.hpp"
#include "scheme/factory.hpp"

namespace batchsig {

struct Outcome {
  Faults faults;
  Stats stats;
};

// Empty for an item that is invalid.
using Encodings = std::vector<std::vector<u8>>;

class Engine {
 public:
  // The context's one-lane twin, if any, gets the smallest batches, and a quarter of the cache,
  // since its tables are in another representation.
  Engine(const Context& context, const SchemeOptions& options, const Method& method,
         size_t cache_bytes, decltype(&make_scheme) make = make_scheme);

  const Scheme& scheme() const { return *scheme_; }

  // `total` is the size of the whole batch.
  Outcome verify(const Chunk& chunk, size_t total);

  // These two are for ECDSA. `recover` ignores chunk.keys.
  Encodings add_recovery_ids(const Chunk& chunk);
  Encodings recover(const Chunk& chunk) const;

 private:
  KeyRing key_ring(const Chunk& chunk, size_t total);
  Claims read(const Chunk& chunk, const KeyRing& keys, Faults& faults) const;

  SchemeOptions options_;
  std::unique_ptr<Scheme> scheme_;
  Method method_;
  KeyCache cache_;
  std::unique_ptr<Engine> narrow_;
  size_t most_for_narrow_ = 0;
};

}  // namespace batchsig
