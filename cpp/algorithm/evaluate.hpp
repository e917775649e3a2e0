// Computes points u G + v Q, each for itself: in lanes, or from a table of Q.
#pragma once

#include <map>

#include "algorithm/batch.hpp"

namespace batchsig {

// Receives some of the positions that were asked for, and their points.
using PointSink = std::function<void(Part, const Points&)>;

void evaluate_in_lanes(const Batch& batch, const Combinations& all, Part which,
                       const PointSink& sink);

// For each of the batch's keys, how many of `which` have it.
Indices count_uses(const Batch& batch, const Combinations& all, Part which);

// A key that a table is to serve: the one that it has, or a new one, which the cache may keep.
struct TableChoice {
  u32 key;
  bool build, keep;
};

using TableChoices = std::map<Layout, std::vector<TableChoice>>;

// Table sums keep little state, so more of them can share each inversion.
inline constexpr size_t kTableTile = 2 * kTile;

// Some positions, with those of a key side by side, and for each its key's table.
struct Served {
  Layout layout;
  Part which;
  std::span<const TableView> tables;
};

// Decides the claims at these places of `served`.
void check_served(Batch& batch, const Served& served, Indices places);

// These return the positions whose keys were not chosen. A table may not outlast the call of `use`.
Indices serve_tables(const Batch& batch, const Combinations& all, Part which,
                     const TableChoices& chosen, const std::function<void(const Served&)>& use);
Indices evaluate_by_tables(const Batch& batch, const Combinations& all, Part which,
                           const TableChoices& chosen, const PointSink& sink);
Indices check_by_tables(Batch& batch, Part which, const TableChoices& chosen);

}  // namespace batchsig
