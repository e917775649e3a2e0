#include "mult/straus.hpp"

namespace batchsig {
namespace {

// One window of one term.
struct Step {
  const Term* term;
  int window, tooth;
  int later_doublings;
};

Ref look_up(const TableView& table, size_t row_words, const Step& step, int digit) {
  const auto entry =
      static_cast<size_t>(std::abs(digit) - 1) * step.term->layout.teeth + step.tooth;
  if (digit == 0 || (table.neutral != nullptr && table.neutral[entry * table.step])) {
    return Ref::neutral();
  }
  return Ref(table.rows + entry * table.step * row_words, digit < 0);
}

void fill_round(Ref* __restrict out, size_t size, size_t row_words, const Step& step) {
  const Term& term = *step.term;
  const int width = term.layout.width, position = step.window * width;
  const size_t table_step = term.tables.size() == 1 ? 0 : 1;
  for (size_t i = 0; i < size; ++i) {
    const int digit = signed_digit(term.scalars[i], position, width);
    out[i] = look_up(term.tables[i * table_step], row_words, step, digit);
  }
}

}  // namespace

Plan straus_plan(const Curve& curve, size_t size, std::span<const Term> terms) {
  std::vector<Step> steps;
  for (const Term& term : terms) {
    const auto& [width, teeth, spacing] = term.layout;
    const int windows = windows_for(greatest_length(term.scalars), width);
    for (int window = 0; window < windows; ++window) {
      const int tooth = std::min(window / spacing, teeth - 1);
      steps.push_back({&term, window, tooth, (window - tooth * spacing) * width});
    }
  }
  std::ranges::sort(steps, std::greater{}, &Step::later_doublings);

  Plan plan(size, steps.size() + 2);
  int pending = steps.front().later_doublings;
  for (const Step& step : steps) {
    const size_t round =
        plan.add_round(size, pending - step.later_doublings, step.term->endomorphism);
    fill_round(plan.refs(round), size, curve.group().row_words, step);
    pending = step.later_doublings;
  }
  return plan;
}

}  // namespace batchsig
