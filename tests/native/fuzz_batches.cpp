// Whole batches: any back end and algorithm must give the faults that single verification does.

#include "batch_file.hpp"
#include "bindings/names.hpp"

namespace batchsig {
namespace {

constexpr size_t kChoices = 4;  // The last bytes choose what is compared.

void compare(Bytes data) {
  const Bytes choices = data.last(kChoices);
  const BatchFile batch(data.first(data.size() - kChoices));
  if (batch.size() == 0) return;
  Method method{kAlgorithms[choices[0] % kAlgorithms.size()].value,
                static_cast<Randomizer>(choices[1] % 3), 136, size_t{1} + choices[2] % 5};
  if (!batch.engine(kPortable, {}).scheme().rule.admits(method.algorithm, batch.curve.params)) {
    method.algorithm = Algorithm::kAuto;
  }
  const std::vector<const Backend*> available = backends();
  check(batch.judge(*available[choices[3] % available.size()], method) ==
            batch.judge(*available[0], {Algorithm::kIndividual}),
        "a verdict depends on the algorithm or the back end");
}

}  // namespace
}  // namespace batchsig

extern "C" int LLVMFuzzerTestOneInput(const batchsig::u8* data, size_t size) {
  if (size >= batchsig::BatchFile::kHeader + batchsig::kChoices) batchsig::compare({data, size});
  return 0;
}
