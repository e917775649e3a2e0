// SP, which works on field elements.

#include "papers/poly/summation.hpp"
#include "papers/signs.hpp"

namespace batchsig {

Flags evaluate_summation(const SignProblem& problem) {
  const auto& [curve, abscissas, target] = problem;
  const Affine sum = curve.unpack(target);
  std::vector<Column> arguments(abscissas.begin(), abscissas.end());
  arguments.push_back(sum.abscissa);
  Flags vanishes = is_zero(summation_polynomial(curve, arguments)) & ~sum.neutral;

  // A neutral target has no abscissa, and is left out.
  const Indices rest = where(sum.neutral);
  if (rest.empty() || abscissas.size() == 1) return vanishes;
  arguments.pop_back();
  for (Column& x : arguments) x = x.gather(rest);
  scatter(is_zero(summation_polynomial(curve, arguments)), rest, vanishes);
  return vanishes;
}

}  // namespace batchsig
