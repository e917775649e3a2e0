#include "papers/poly/coefficients.hpp"

namespace batchsig {

Run::Run(const Field& field, size_t positions, size_t size)
    : field_(&field),
      positions_(positions),
      blocks_(ceil_div(positions, field.lanes)),
      stride_(blocks_ * field.lanes * field.limbs),
      size_(size) {}

Column Run::operator[](size_t i) const {
  if (part(i, 1).is_absent()) return Column::constant(*field_, 0).with_size(positions_);
  Column value = Column::uninitialized(*field_, positions_);
  std::copy_n(at(i), stride_, value.blocks());
  return value;
}

void Run::set(size_t i, const Column& value) const {
  const Column sized = value.with_size(positions_);
  check(i < size_ && sized.size() == positions_, "a column does not fit among the coefficients");
  std::copy_n(sized.blocks(), stride_, at(i));
  present_[i] = true;
}

void Run::accumulate(Field::Operation operation, const Run& a) const {
  check(a.size_ <= size_ && a.positions_ == positions_, "coefficients of two shapes meet");
  for (size_t i = 0; i < a.size_; ++i) {
    if (!a.present_[i]) continue;
    if (!present_[i] && operation == Field::Operation::kAdd) {
      std::copy_n(a.at(i), stride_, at(i));
    } else {
      if (!present_[i]) std::fill_n(at(i), stride_, 0);
      field_->apply(operation, at(i), {at(i), 1}, {a.at(i), 1}, blocks_);
    }
    present_[i] = true;
  }
}

void Run::set_product(const Run& a, const Run& factor) const {
  check(a.size_ <= size_ && factor.size_ == 1, "coefficients of two shapes meet");
  for (size_t i = 0; i < a.size_; ++i) {
    present_[i] = a.present_[i] & factor.present_[0];
    if (!present_[i]) continue;
    field_->apply(Field::Operation::kMultiply, at(i), {a.at(i), 1}, {factor.words_, 1}, blocks_);
  }
}

Coefficients::Coefficients(const Field& field, size_t positions, size_t size)
    : Run(field, positions, size), memory_(size * stride_ + ceil_div(size, sizeof(u64))) {
  words_ = memory_.data();
  present_ = reinterpret_cast<u8*>(at(size));
  clear();
}

Coefficients::Coefficients(std::span<const Column> columns)
    : Coefficients(columns[0].field(), std::ranges::max(columns, {}, &Column::size).size(),
                   columns.size()) {
  for (size_t i = 0; i < columns.size(); ++i) set(i, columns[i]);
}

Coefficients Coefficients::copy_of(const Run& a, size_t size) {
  Coefficients copy(a, std::max(size, a.size()));
  copy.add(a);
  return copy;
}

Coefficients operator+(const Run& a, const Run& b) {
  Coefficients sum = Coefficients::copy_of(a, b.size());
  sum.add(b);
  return sum;
}

Coefficients operator-(const Run& a, const Run& b) {
  Coefficients difference = Coefficients::copy_of(a, b.size());
  difference.subtract(b);
  return difference;
}

Coefficients scaled(const Run& a, const Column& factor) {
  Coefficients product(a, a.size() + 1);
  product.set(a.size(), factor);
  product.set_product(a, product.part(a.size(), 1));
  product.drop_last();
  return product;
}

}  // namespace batchsig
