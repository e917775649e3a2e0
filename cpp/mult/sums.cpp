#include "mult/sums.hpp"

namespace batchsig {
namespace {

// Straus's method wins up to this many vectors of points.
constexpr size_t kMostStrausBlocks = 3;
// Windows are sorted into buckets together until there are this many points, to fill the lanes.
constexpr size_t kPointsPerPass = 16384;
constexpr size_t kScalarsAtOnce = 128;  // They fit the first-level cache.

// Points that stand for weight 2^shift times themselves.
struct Buckets {
  Refs points;
  std::vector<u32> weights;
  std::vector<int> shifts;

  void add(Ref point, u32 weight, int shift) {
    if (point.is_neutral()) return;
    points.push_back(point);
    weights.push_back(weight);
    shifts.push_back(shift);
  }
};

// The points that go into one call of sum_groups.
struct Members {
  std::vector<u32> groups;
  Refs points;

  void add(size_t group, Ref point) {
    groups.push_back(static_cast<u32>(group));
    points.push_back(point);
  }
};

int bucket_width(std::span<const Weighted> lists, std::span<const int> lengths) {
  const int longest = std::ranges::max(lengths);
  const auto cost = [&](int width) {
    // A bucket costs about four additions: one to store it, and the rest to weigh it.
    size_t additions = static_cast<size_t>(windows_for(longest, width)) << (width + 1);
    for (size_t i = 0; i < lists.size(); ++i) {
      additions += lists[i].points.size() * windows_for(lengths[i], width);
    }
    return additions;
  };
  int best = 2;
  for (int width = 3; width <= 14; ++width) best = cost(width) < cost(best) ? width : best;
  return best;
}

// Every digit of every scalar, a window at a time. The scalars are large, so each is read just
// once.
Buffer<std::int16_t> digits_by_window(std::span<const Int> scalars, int windows, int width) {
  Buffer<std::int16_t> digits(scalars.size() * windows);
  for (size_t start = 0; start < scalars.size(); start += kScalarsAtOnce) {
    const size_t stop = std::min(scalars.size(), start + kScalarsAtOnce);
    for (int window = 0; window < windows; ++window) {
      std::int16_t* row = &digits[window * scalars.size()];
      for (size_t i = start; i < stop; ++i) {
        row[i] = static_cast<std::int16_t>(signed_digit(scalars[i], window * width, width));
      }
    }
  }
  return digits;
}

// Sorts the points into buckets by each signed digit of their scalars.
Buckets fill_buckets(const Curve& curve, std::span<const Weighted> lists,
                     std::span<const int> lengths, int width, Arena& arena) {
  const int windows = windows_for(std::ranges::max(lengths), width);
  const size_t per_window = size_t{1} << (width - 1);
  std::vector<Buffer<std::int16_t>> digits;
  for (size_t i = 0; i < lists.size(); ++i) {
    digits.push_back(digits_by_window(lists[i].scalars, windows_for(lengths[i], width), width));
  }
  Buckets buckets;
  Members members;
  for (int first = 0, window = 0; window < windows; ++window) {
    const size_t offset = (window - first) * per_window;
    for (size_t list = 0; list < lists.size(); ++list) {
      if (window >= windows_for(lengths[list], width)) continue;
      const std::span<const Ref> points = lists[list].points;
      const std::int16_t* row = &digits[list][window * points.size()];
      size_t size = members.points.size();
      members.groups.resize(size + points.size());
      members.points.resize(size + points.size());
      u32* const groups = members.groups.data();
      Ref* const refs = members.points.data();
      for (size_t i = 0; i < points.size(); ++i) {
        const int digit = row[i];
        groups[size] = static_cast<u32>(offset + std::abs(digit) - 1);
        refs[size] = points[i].negated_if(digit < 0);
        size += digit != 0;
      }
      members.groups.resize(size);
      members.points.resize(size);
    }
    if (members.points.size() < kPointsPerPass && window + 1 < windows) continue;

    const Refs sums = sum_groups(curve, offset + per_window, members.groups, members.points, arena);
    for (size_t i = 0; i < sums.size(); ++i) {
      buckets.add(sums[i], static_cast<u32>(i % per_window + 1),
                  (first + static_cast<int>(i / per_window)) * width);
    }
    members.groups.clear();
    members.points.clear();
    first = window + 1;
  }
  return buckets;
}

// Sorts the buckets into buckets again, by the `width`-bit digits of their weights. Unlike the
// usual running sum, this has no long chain of additions, and so it fills the lanes.
Buckets regroup(const Curve& curve, const Buckets& in, int width, int bits, Arena& arena) {
  const u32 digits = (1U << width) - 1;
  Members members;
  for (size_t i = 0; i < in.points.size(); ++i) {
    int shift = in.shifts[i];
    for (u32 weight = in.weights[i]; weight != 0; weight >>= width, shift += width) {
      if (weight & digits) members.add(shift * digits + (weight & digits) - 1, in.points[i]);
    }
  }
  const Refs sums = sum_groups(curve, size_t{digits} * bits, members.groups, members.points, arena);
  Buckets out;
  for (u32 i = 0; i < sums.size(); ++i)
    out.add(sums[i], i % digits + 1, static_cast<int>(i / digits));
  return out;
}

// The sum of buckets of weight 1 and distinct shifts: short runs side by side, then those in turn.
Ref horner(const Curve& curve, const Buckets& buckets, int bits, Arena& arena) {
  constexpr int kRun = 16;
  const auto runs = static_cast<size_t>(ceil_div(bits, kRun));
  Plan inner(runs);
  for (int i = 0; i < kRun; ++i) inner.add_round(runs, 1);
  for (size_t i = 0; i < buckets.points.size(); ++i) {
    const int shift = buckets.shifts[i];
    inner.refs(kRun - 1 - shift % kRun)[shift / kRun] = buckets.points[i];
  }
  const Points parts = curve.run(inner);
  Plan outer(1);
  for (size_t i = runs; i-- > 0;) *outer.refs(outer.add_round(1, kRun)) = parts[i];
  return arena.emplace_back(curve.run(outer))[0];
}

Ref pippenger(const Curve& curve, std::span<const Weighted> lists, Arena& arena) {
  std::vector<int> lengths;
  for (const Weighted& list : lists) lengths.push_back(greatest_length(list.scalars));
  const int width = bucket_width(lists, lengths);
  const int bits = windows_for(std::ranges::max(lengths), width) * width;
  Arena scratch;
  Buckets buckets = fill_buckets(curve, lists, lengths, width, scratch);
  if (width > 5) buckets = regroup(curve, buckets, width / 2, bits, scratch);
  return horner(curve, regroup(curve, buckets, 1, bits, scratch), bits, arena);
}

}  // namespace

// Long groups are cut into pieces. The pieces are sorted by length, so that each round is a prefix
// of them without gaps, and the pieces' sums are then summed in the same way.
Refs sum_groups(const Curve& curve, size_t group_count, std::span<const u32> groups,
                std::span<const Ref> points, Arena& arena) {
  std::vector<u32> sizes(group_count);
  for (const u32 group : groups) ++sizes[group];
  Refs sums(group_count);
  if (std::ranges::all_of(sizes, [](u32 size) { return size < 2; })) {
    for (size_t i = 0; i < groups.size(); ++i) sums[groups[i]] = points[i];
    return sums;
  }

  // Few points make short pieces, so that there are enough of them to share inversions.
  const auto longest = static_cast<u32>(std::clamp<size_t>(points.size() / 256, 4, 64));
  std::vector<u32> at_least(longest + 2);  // How many pieces have at least this length.
  for (const u32 size : sizes) {
    at_least[longest] += size / longest;
    ++at_least[size % longest];
  }
  for (u32 length = longest; length-- > 1;) at_least[length] += at_least[length + 1];

  Plan plan(at_least[1]);
  plan.reserve(points.size() + longest * kMaxLanes);
  for (u32 length = 1; at_least[length] > 0; ++length) plan.add_round(at_least[length]);
  std::vector<Ref*> rounds;
  for (size_t round = 0; round < plan.rounds().size(); ++round) rounds.push_back(plan.refs(round));

  // Each group's points go to one piece after another; `sizes` counts those without a piece yet.
  struct Cursor {
    u32 piece = 0, left = 0;
  };
  std::vector<Cursor> cursors(group_count);
  std::vector<u32> owners(plan.size());
  for (size_t i = 0; i < groups.size(); ++i) {
    Cursor& cursor = cursors[groups[i]];
    if (cursor.left == 0) {
      const u32 length = std::min(sizes[groups[i]], longest);
      sizes[groups[i]] -= length;
      cursor = {--at_least[length], length};
      owners[cursor.piece] = groups[i];
    }
    rounds[--cursor.left][cursor.piece] = points[i];
  }
  const Points pieces = arena.emplace_back(curve.run(plan));

  // Only the groups of several pieces go on.
  for (const u32 owner : owners) ++sizes[owner];
  Members rest;
  for (size_t i = 0; i < owners.size(); ++i) {
    if (sizes[owners[i]] > 1) rest.add(owners[i], pieces[i]);
  }
  if (!rest.points.empty()) sums = sum_groups(curve, group_count, rest.groups, rest.points, arena);
  for (size_t i = 0; i < owners.size(); ++i) {
    if (sizes[owners[i]] == 1) sums[owners[i]] = pieces[i];
  }
  return sums;
}

Ref multi_scalar_sum(const Multiplier& multiplier, const Int& u, std::span<const Weighted> lists,
                     Arena& arena) {
  const Curve& curve = multiplier.curve;
  size_t count = 0;
  for (const Weighted& list : lists) count += list.points.size();

  Refs parts{arena.emplace_back(multiplier.combine({&u, 1}, {}))[0]};
  if (count > kMostStrausBlocks * std::max<size_t>(curve.field().lanes / 2, 1)) {
    parts.push_back(pippenger(curve, lists, arena));
  } else {
    Refs points;
    Ints scalars;
    for (const Weighted& list : lists) {
      points.insert(points.end(), list.points.begin(), list.points.end());
      scalars.insert(scalars.end(), list.scalars.begin(), list.scalars.end());
    }
    append(parts, arena.emplace_back(multiplier.multiply({}, scalars, points)).refs());
  }
  return sum_groups(curve, 1, std::vector<u32>(parts.size()), parts, arena)[0];
}

}  // namespace batchsig
