// What a JSON decoder does not tell: how deep a text goes, and whether it repeats a name.
#pragma once

#include "support/base.hpp"

namespace batchsig {

struct JsonOutline {
  i64 depth = 0;    // The most arrays and objects that are open at once.
  i64 members = 0;  // Those of all its objects. Where a name is repeated, a decoder yields fewer.
};

// It validates nothing: it counts brackets, braces and colons outside strings.
JsonOutline outline_json(Bytes text);

}  // namespace batchsig
