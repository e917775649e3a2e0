#include "scheme/factory.hpp"

#include <stdexcept>

#include "scheme/bip340.hpp"
#include "scheme/ecdsa.hpp"
#include "scheme/ed25519.hpp"

namespace batchsig {

std::unique_ptr<Scheme> make_scheme(const Multiplier& multiplier, const Sha2& sha2,
                                    const SchemeOptions& options) {
  switch (options.family) {
    case Family::kEd25519:
      return std::make_unique<Ed25519>(multiplier, sha2, options.policy);
    case Family::kBip340:
      return std::make_unique<Bip340>(multiplier, sha2);
    case Family::kEcdsa:
      return std::make_unique<Ecdsa>(multiplier, sha2, options);
  }
  throw std::invalid_argument("unknown family of schemes");
}

}  // namespace batchsig
