// Akishita's simultaneous multiplication (Algorithm 2): the abscissa of k P + l Q by one ladder.
#pragma once

#include "mult/multiplier.hpp"

namespace batchsig {

// For scalars >= 0 and any points, on a curve with a MontgomeryLine. As Curve::abscissas gives
// them.
Ints simultaneous_abscissas(const Multiplier& multiplier, std::span<const Int> k,
                            std::span<const Ref> p, std::span<const Int> l, std::span<const Ref> q);

}  // namespace batchsig
