#include <numeric>

#include "hash/hash.hpp"
#include "hash/sha2_rounds.hpp"
#include "hash/sha2_x86.hpp"
#include "support/int.hpp"

namespace batchsig {
namespace {

// The first 64 bits after the point of the square or cube root of a small number.
u64 root_fraction(u64 number, int degree) {
  const Int scaled = Int(number) << (64 * degree);
  Int root;
  for (int bit = 68; bit >= 0; --bit) {
    const Int trial = root + Int::power_of_two(bit);
    if (trial * trial * (degree == 3 ? trial : 1) <= scaled) root = trial;
  }
  return root.word[0];
}

// FIPS 180-4, sections 4.2 and 5.3, takes them all from the first primes.
struct Constants {
  u64 rounds512[80], start512[16];  // SHA-512 starts from the first eight, SHA-384 from the rest.
  u32 rounds256[64], start256[16];

  Constants() {
    u64 prime = 1;
    for (size_t i = 0; i < 80; ++i) {
      for (bool composite = true; composite;) {
        composite = false;
        ++prime;
        for (u64 d = 2; d * d <= prime; ++d) composite = composite || prime % d == 0;
      }
      rounds512[i] = root_fraction(prime, 3);
      if (i < 64) rounds256[i] = static_cast<u32>(rounds512[i] >> 32);
      if (i < 16) {
        start512[i] = root_fraction(prime, 2);
        start256[i] = static_cast<u32>(start512[i] >> (i < 8 ? 32 : 0));
      }
    }
  }
};

const Constants& constants() {
  static const Constants all;
  return all;
}

template <class Word>
Word byte_swapped(Word x) {
  if constexpr (sizeof x == 4) return __builtin_bswap32(x);
  return static_cast<Word>(__builtin_bswap64(x));
}

// The blocks of a padded message.
template <class Word>
class Blocks {
 public:
  static constexpr size_t kSize = 16 * sizeof(Word);

  Blocks() = default;
  explicit Blocks(const Message& message) : message_(&message) {
    for (const Bytes part : message) length_ += part.size();
  }

  size_t count() const { return (length_ + 2 * sizeof(Word)) / kSize + 1; }

  // `scratch` has room for a block.
  const u8* get(size_t index, u8* scratch) const {
    const size_t start = index * kSize;
    size_t at = 0;
    for (const Bytes part : *message_) {
      if (at <= start && start + kSize <= at + part.size()) return &part[start - at];
      at += part.size();
    }
    std::memset(scratch, 0, kSize);
    at = 0;
    for (const Bytes part : *message_) {
      const size_t from = std::max(at, start), to = std::min(at + part.size(), start + kSize);
      if (from < to) std::memcpy(scratch + from - start, &part[from - at], to - from);
      at += part.size();
    }
    if (length_ / kSize == index) scratch[length_ % kSize] = 0x80;
    if (index + 1 == count()) {
      const u64 bits = byte_swapped<u64>(8 * length_);
      std::memcpy(scratch + kSize - 8, &bits, 8);
    }
    return scratch;
  }

 private:
  const Message* message_ = nullptr;
  size_t length_ = 0;
};

template <class Word>
void write_digest(const Word* state, size_t step, Digest& digest) {
  for (size_t i = 0; i < 8; ++i) {
    const Word word = byte_swapped(state[i * step]);
    std::memcpy(&digest[i * sizeof word], &word, sizeof word);
  }
}

template <class Shape, class Word = typename Shape::Word>
void compress_portably(Word* state, const u8* block, const Word* round_constants) {
  Word w[16];
  std::memcpy(w, block, sizeof w);
  for (Word& word : w) word = byte_swapped(word);
  compress_words<Shape>(state, w, round_constants);
}

template <class Word>
void hash_one(const Message& message, const Word* start, const Word* round_constants,
              void (*compress)(Word*, const u8*, const Word*), Digest& digest) {
  const Blocks<Word> blocks(message);
  Word state[8];
  u8 scratch[Blocks<Word>::kSize];
  std::copy_n(start, 8, state);
  for (size_t i = 0; i < blocks.count(); ++i)
    compress(state, blocks.get(i, scratch), round_constants);
  write_digest(state, 1, digest);
}

struct LaneCompressor {
  size_t lanes = 0;
  void (*compress)(u64*, const u8* const*, const u64*) = nullptr;
};

LaneCompressor lane_compressor([[maybe_unused]] Level level) {
#ifdef __x86_64__
  if (level == Level::kAvx512Ifma) return {8, sha512_compress_avx512};
  if (level == Level::kAvx2) return {4, sha512_compress_avx2};
#endif
  return {};
}

// Messages of one number of blocks share a vector, so that a long one holds up no others.
void sha512_all(std::span<const Message> messages, const u64* start, Level level,
                std::vector<Digest>& digests) {
  const auto [lanes, compress] = lane_compressor(level);
  const u64* round_constants = constants().rounds512;
  const std::vector<Blocks<u64>> blocks(messages.begin(), messages.end());
  const auto count_of = [&](size_t i) { return blocks[i].count(); };
  std::vector<size_t> order(messages.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, {}, count_of)) std::ranges::sort(order, {}, count_of);

  for (size_t at = 0, used = 0; at < order.size(); at += used) {
    const size_t* group = &order[at];
    const size_t count = count_of(group[0]);
    used = 1;
    while (used < lanes && at + used < order.size() && count_of(group[used]) == count) ++used;
    if (used == 1) {
      hash_one(messages[group[0]], start, round_constants, compress_portably<Sha512Shape>,
               digests[group[0]]);
      continue;
    }
    for (size_t next = at + lanes; next < std::min(order.size(), at + 2 * lanes); ++next) {
      for (const Bytes part : messages[order[next]]) __builtin_prefetch(part.data());
    }
    u64 state[8 * 8];
    u8 scratch[8][128];
    const u8* own[8];
    for (size_t i = 0; i < 8; ++i) std::fill_n(state + i * lanes, lanes, start[i]);
    for (size_t index = 0; index < count; ++index) {
      for (size_t lane = 0; lane < lanes; ++lane) {
        own[lane] = lane < used ? blocks[group[lane]].get(index, scratch[lane]) : own[0];
      }
      compress(state, own, round_constants);
    }
    for (size_t lane = 0; lane < used; ++lane)
      write_digest(state + lane, lanes, digests[group[lane]]);
  }
}

}  // namespace

std::vector<Digest> sha2(int bits, std::span<const Message> messages, Level level) {
  const Constants& c = constants();
  level = std::min(level, cpu().level);
  std::vector<Digest> digests(messages.size());
  if (bits > 256) {
    sha512_all(messages, c.start512 + (bits == 384 ? 8 : 0), level, digests);
    return digests;
  }
  auto* compress = compress_portably<Sha256Shape>;
#ifdef __x86_64__
  if (level > Level::kPortable && cpu().sha) compress = sha256_compress_ni;
#endif
  for (size_t i = 0; i < messages.size(); ++i) {
    hash_one(messages[i], c.start256 + (bits == 224 ? 8 : 0), c.rounds256, compress, digests[i]);
  }
  return digests;
}

}  // namespace batchsig
