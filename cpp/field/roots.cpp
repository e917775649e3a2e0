#include "field/roots.hpp"

#include "support/flags.hpp"

namespace batchsig {

SquareRoots::SquareRoots(const Field& field)
    : one_(Column::constant(field, 1)), odd_part_(field.modulus - 1) {
  Column non_residue = one_;
  while (exist(non_residue)[0]) non_residue = non_residue + one_;
  int s = 0;
  for (; !odd_part_.bit(0); ++s) odd_part_ = odd_part_ >> 1;
  unity_.push_back(power(non_residue, odd_part_));
  while (--s > 0) unity_.push_back(square(unity_.back()));
}

Flags SquareRoots::exist(const Column& f) const {
  return ~is_zero(power(f, f.field().modulus >> 1) + one_);
}

Column SquareRoots::find(const Column& f) const {
  const int s = static_cast<int>(unity_.size());
  if (s == 1) return power(f, (odd_part_ + 1) >> 1);
  const Column w = odd_part_ == 1 ? one_ : power(f, odd_part_ >> 1);
  // root^2 = f error throughout, and each step halves the greatest order that `error` can have.
  Column root = f * w, error = root * w;
  for (int i = 0; i + 1 < s; ++i) {
    const int squarings = s - 2 - i;
    const Flags right = equal(squarings > 0 ? square(error, squarings) : error, one_);
    root = select(right, root, root * unity_[i]);
    if (squarings > 0) error = select(right, error, error * unity_[i + 1]);
  }
  return root;
}

Traces::Traces(const Field& field) : degree_(field.modulus.bits() - 1) {
  Ints basis;
  for (int i = 0; i < degree_; ++i) basis.push_back(Int::power_of_two(i));
  const Column monomials(field, basis);
  Column halves = monomials;
  for (int i = 0; i < degree_ / 2; ++i) halves = square(halves, 2) + monomials;

  const Ints traces = (square(halves) + halves + monomials).values();
  for (int i = 0; i < degree_; ++i) trace_mask_ = trace_mask_ + (traces[i] << i);

  basis = halves.values();
  basis.resize(round_up(degree_, kWindow));
  for (size_t at = 0; at < basis.size(); at += kWindow) {
    const size_t start = half_traces_.size();
    half_traces_.emplace_back();
    for (unsigned value = 1; value < 1U << kWindow; ++value) {
      Int sum = half_traces_[start + (value & (value - 1))];
      sum ^= basis[at + std::countr_zero(value)];
      half_traces_.push_back(sum);
    }
  }
}

Flags Traces::trace(const Column& f) const {
  Flags traces;
  for (const Int& x : f.values()) {
    u64 bits = 0;
    for (int i = 0; i < Int::kWords; ++i) bits ^= x.word[i] & trace_mask_.word[i];
    traces.push_back(static_cast<u8>(std::popcount(bits) & 1));
  }
  return traces;
}

Column Traces::half_trace(const Column& f) const {
  Ints values = f.values();
  for (Int& x : values) {
    Int sum;
    for (int i = 0; i * kWindow < degree_; ++i) {
      sum ^= half_traces_[(i << kWindow) + x.window(i * kWindow, kWindow)];
    }
    x = sum;
  }
  return {f.field(), values};
}

}  // namespace batchsig
