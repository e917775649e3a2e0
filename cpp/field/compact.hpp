// For formulas outside the hot loops. They call their multiplications, which keeps the build short.
#pragma once

#include "support/base.hpp"

namespace batchsig {

template <class A, class B>
[[gnu::noinline]] auto mul(const A& a, const B& b) {
  return a * b;
}

template <class A>
[[gnu::noinline]] auto sqr(const A& a) {
  return square(a);
}

// Two elements, which may differ in their bounds.
template <class A, class B = A>
struct Two {
  A first;
  B second;
};

template <class A, class B>
[[gnu::noinline]] Two<A, B> select(Mask mask, const Two<A, B>& yes, const Two<A, B>& no) {
  return {select(mask, yes.first, no.first), select(mask, yes.second, no.second)};
}

}  // namespace batchsig
