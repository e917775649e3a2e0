#include "straight/digits.hpp"

namespace batchsig {
namespace {

// The lowest set bit from `position` up, or Int::kBits.
int next_bit(const Int& x, int position) {
  for (; position < Int::kBits; position = (position | 63) + 1) {
    const u64 rest = x.word[position / 64] >> position % 64;
    if (rest != 0) return position + std::countr_zero(rest);
  }
  return Int::kBits;
}

}  // namespace

// Only the last tooth may have more windows than `spacing`.
void Entries::take(const Tables& table, const Int& scalar, int round) {
  const Layout& layout = table.layout();
  const TableView view = table.view(0);
  for (int tooth = round < layout.spacing ? 0 : layout.teeth - 1; tooth < layout.teeth; ++tooth) {
    const int position = (tooth * layout.spacing + round) * layout.width;
    if (position > bits_) return;
    refs_[size_] =
        view.look_up(layout, row_words_, tooth, signed_digit(scalar, position, layout.width));
    size_ += !refs_[size_].is_neutral();
  }
}

// Booth's digit is odd wherever a bit differs from the one below it, and a window starts only
// there.
SlidingWindows::SlidingWindows(const Int& first, const Int& second, int width) {
  const Int* const scalars[] = {&first, &second};
  Int edges[] = {first << 1, second << 1};
  edges[0] ^= first;
  edges[1] ^= second;
  int next[] = {next_bit(edges[0], 0), next_bit(edges[1], 0)};
  for (int i = next[1] < next[0]; next[i] < Int::kBits; i = next[1] < next[0]) {
    windows_[size_++] = {next[i], i, signed_digit(*scalars[i], next[i], width)};
    next[i] = next_bit(edges[i], next[i] + width);
  }
}

}  // namespace batchsig
