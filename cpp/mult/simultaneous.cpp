// Let m and n be the bits of k and l read so far. Of the four corners (m + a) P + (n + b) Q,
// numbered 2a + b, the ladder holds three: the next pair of bits never needs the one opposite to
// it. The paper's sixteen cases follow from that rule, and `Move` derives them.

#include "mult/simultaneous.hpp"

#include "curve/montgomery_line.hpp"

namespace batchsig {
namespace {

// Indices into the differences. The first three are also the corners that the ladder starts from.
enum Difference : u8 { kQ, kP, kSum, kPMinusQ };

constexpr u32 unneeded(u32 bits) { return 3 - bits; }

// How a corner of the next step comes from two of this one, when the bits are `bits`.
struct Move {
  u32 first, second, difference;

  Move(u32 bits, u32 corner) : first(bits & corner), second(bits | corner), difference(0) {
    if (first == second) return;
    difference = (bits ^ corner) - 1;
    if (difference == kSum && (unneeded(bits) == 0 || unneeded(bits) == 3)) {
      first = 1;
      second = 2;
      difference = kPMinusQ;
    }
  }
};

class Ladder {
 public:
  Ladder(const Curve& curve, const MontgomeryLine& line, std::vector<Column> differences)
      : line_(line),
        differences_(std::move(differences)),
        x_{line.neutral().x, differences_[kQ], differences_[kP], differences_[kSum]},
        z_{line.neutral().z, curve.one, curve.one, curve.one},
        slots_(differences_[0].size(), {0, 1, 2, 3}) {}

  Ratio run(std::span<const Int> k, std::span<const Int> l) {
    const size_t size = k.size();
    const auto bits_at = [&](int position) {
      Indices bits(size);
      for (size_t i = 0; i < size; ++i) bits[i] = 2 * k[i].bit(position) + l[i].bit(position);
      return bits;
    };
    for (int position = std::max(greatest_length(k), greatest_length(l)); --position > 0;) {
      step(bits_at(position), bits_at(position - 1));
    }
    return corner(bits_at(0), Indices(size));
  }

 private:
  // Only the last slot ever takes a doubling, so the lanes agree on the other two.
  void step(const Indices& bits, const Indices& next_bits) {
    std::array<Indices, 3> targets;
    std::vector<std::array<u32, 4>> slots(bits.size());
    for (size_t i = 0; i < bits.size(); ++i) {
      u32 slot = 0;
      for (u32 parity = 4; parity-- > 0;) {
        const u32 target = bits[i] ^ parity;
        if (target == unneeded(next_bits[i])) continue;
        slots[i][target] = slot;
        targets[slot++].push_back(target);
      }
    }
    std::vector<Column> x, z;
    for (const Indices& target : targets) {
      const Ratio p = corner(bits, target);
      x.push_back(p.x);
      z.push_back(p.z);
    }
    x_ = std::move(x);
    z_ = std::move(z);
    slots_ = std::move(slots);
  }

  Ratio corner(const Indices& bits, const Indices& targets) const {
    const size_t size = bits.size();
    Indices first(size), second(size), difference(size);
    Flags doubling(size);
    for (size_t i = 0; i < size; ++i) {
      const Move move(bits[i], targets[i]);
      first[i] = slots_[i][move.first];
      second[i] = slots_[i][move.second];
      difference[i] = move.difference;
      doubling[i] = move.first == move.second;
    }
    const Ratio p{pick(x_, first), pick(z_, first)};
    if (!any(~doubling)) return line_.twice(p);
    const Ratio sum =
        line_.sum(p, {pick(x_, second), pick(z_, second)}, pick(differences_, difference));
    return any(doubling) ? select(doubling, line_.twice(p), sum) : sum;
  }

  const MontgomeryLine& line_;
  std::vector<Column> differences_, x_, z_;
  std::vector<std::array<u32, 4>> slots_;  // For each position: where each corner is held.
};

}  // namespace

Ints simultaneous_abscissas(const Multiplier& multiplier, std::span<const Int> k,
                            std::span<const Ref> p, std::span<const Int> l,
                            std::span<const Ref> q) {
  const Curve& curve = multiplier.curve;
  const MontgomeryLine line(curve);
  const size_t size = k.size();

  Plan plan(2 * size, 2);
  plan.add_round(2 * size);
  plan.add_round(2 * size);
  for (size_t i = 0; i < 2 * size; ++i) {
    plan.refs(0)[i] = p[i % size];
    plan.refs(1)[i] = q[i % size].negated_if(i >= size);
  }
  const Points sums = curve.run(plan);
  const Refs both = sums.refs();

  std::vector<Column> differences;
  Flags degenerate(size);
  for (const auto points : {q, p, std::span(both).first(size), std::span(both).last(size)}) {
    differences.push_back(line.from_abscissa(curve.unpack(points).abscissa));
    degenerate = degenerate | curve.is_neutral(points) | is_zero(differences.back());
  }
  const Ratio sum = line.to_abscissa(Ladder(curve, line, differences).run(k, l));
  Ints abscissas = curve.abscissas({sum.x * inverse(sum.z), {}, is_zero(sum.z)});

  // A difference of order 1 or 2, as when Q = P, would give (0 : 0). Those take the general method.
  const Indices rest = where(degenerate);
  if (rest.empty()) return abscissas;
  const Points others =
      multiplier.sum_of_two(gather(k, rest), gather(p, rest), gather(l, rest), gather(q, rest));
  scatter(curve.abscissas(curve.unpack(others.refs())), rest, abscissas);
  return abscissas;
}

}  // namespace batchsig
