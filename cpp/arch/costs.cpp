#include "arch/costs.hpp"

#include <stdexcept>
#include <string>

namespace batchsig {
namespace {

struct Record {
  std::string_view kernel;
  Costs costs;
};

// From operation counts and the time m of one lane's multiplication, for a kernel that has not been
// measured. A squaring counts 3/4, and in a binary field 1/3.
constexpr Costs weierstrass(size_t lanes, double m, double inversion) {
  return {lanes, 0.75 * m, 8 * m, 11.5 * m, 9 * m, 7.5 * m, 9 * m, inversion};
}

constexpr Costs edwards(size_t lanes, double m, double inversion) {
  return {lanes, 0.75 * m, 7 * m, 8 * m, 11 * m, 8 * m, 19 * m, inversion};
}

constexpr Costs binary(size_t lanes, double m, double inversion) {
  return {lanes, m / 3, 5 * m, 10 * m, 7 * m, 6 * m, 8 * m, inversion};
}

// Records from different CPUs are compared, so each CPU's include the same yardstick.
constexpr std::string_view kYardstick = "PortableP256";

// clang-format off
// By benchmarks/native/measure_costs.cpp, on an AMD Zen 3. Its nanoseconds are the unit of all costs.
// lanes, square, doubling, addition, storing, bulk_addition, table_entry, inversion
constexpr Record kZen3[] = {
    {"Avx2P256", {4, 5.0, 88, 102, 83, 58, 81, 1858}},
    {"Avx2P384", {4, 14.0, 196, 287, 186, 157, 189, 2869}},
    {"Avx2P521", {4, 17.3, 284, 406, 257, 289, 338, 4088}},
    {"Avx2Secp256k1", {4, 5.4, 62, 104, 85, 54, 77, 1789}},
    {"Avx2P25519", {4, 4.8, 67, 91, 105, 87, 202, 1859}},
    {"Avx2UpTo256", {4, 14.6, 199, 240, 178, 135, 157, 1843}},
    {"Avx2UpTo384", {4, 43.1, 510, 624, 413, 369, 407, 3838}},
    {"MulxP256", {1, 11.5, 130, 180, 129, 109, 134, 1307}},
    {"MulxSecp256k1", {1, 8.6, 92, 159, 113, 100, 124, 1303}},
    {"MulxP25519", {1, 8.9, 95, 117, 166, 111, 286, 1320}},
    {"PortableP256", {1, 25.8, 242, 354, 265, 207, 227, 1284}},
    {"PortableP384", {1, 46.1, 465, 648, 506, 391, 413, 2130}},
    {"PortableP521", {1, 55.5, 596, 899, 607, 525, 571, 3349}},
    {"PortableSecp256k1", {1, 20.1, 194, 326, 249, 186, 202, 1266}},
    {"PortableP25519", {1, 20.8, 196, 212, 320, 208, 537, 1486}},
    {"PortableUpTo256", {1, 36.2, 440, 511, 372, 302, 312, 1394}},
    {"PortableUpTo384", {1, 62.1, 745, 857, 618, 516, 526, 2254}},
    {"PortableUpTo571", {1, 136.2, 1682, 1933, 1365, 1089, 1168, 3320}},
    {"PclmulGf163", {1, 12.0, 117, 216, 130, 117, 126, 3312}},
    {"PclmulGf233", {1, 10.7, 119, 223, 156, 138, 148, 4705}},
    {"PclmulGf283", {1, 13.1, 194, 338, 215, 207, 215, 5299}},
    {"PclmulGf409", {1, 12.8, 246, 454, 291, 281, 304, 7913}},
    {"PclmulGf571", {1, 15.1, 375, 715, 464, 459, 473, 11369}},
    {"SoftwareGf163", {1, 18.9, 593, 1055, 629, 627, 623, 5594}},
    {"SoftwareGf233", {1, 20.0, 863, 1649, 994, 987, 989, 9710}},
    {"SoftwareGf283", {1, 27.9, 1252, 2395, 1494, 1496, 1458, 15460}},
    {"SoftwareGf409", {1, 31.3, 2183, 4150, 2620, 2638, 2601, 22400}},
    {"SoftwareGf571", {1, 49.6, 3522, 6897, 4327, 4224, 4392, 38250}},
};

// The same on an AMD Zen 4, for the kernels that a Zen 3 cannot run.
constexpr Record kZen4[] = {
    {"IfmaP25519", {8, 1.8, 16, 23, 36, 20, 59, 1267}},
    {"IfmaP256", {8, 2.3, 25, 38, 32, 22, 30, 1289}},
    {"IfmaP384", {8, 6.3, 67, 98, 76, 53, 64, 2168}},
    {"IfmaP521", {8, 6.1, 75, 130, 90, 69, 84, 3208}},
    {"IfmaSecp256k1", {8, 1.8, 16, 31, 30, 18, 26, 1264}},
    {"IfmaUpTo256", {8, 3.1, 42, 54, 44, 30, 40, 1395}},
    {"IfmaUpTo384", {8, 7.4, 95, 124, 91, 71, 84, 2357}},
    {"IfmaUpTo521", {8, 13.8, 177, 233, 162, 129, 147, 3793}},
    {"PortableP256", {1, 21.4, 199, 284, 218, 163, 181, 1092}},
    {"VpclmulGf163", {8, 1.9, 21, 35, 22, 18, 24, 4125}},
    {"VpclmulGf233", {8, 1.5, 20, 36, 28, 20, 26, 4967}},
    {"VpclmulGf283", {8, 2.7, 34, 58, 37, 30, 38, 8269}},
    {"VpclmulGf409", {8, 2.5, 41, 82, 48, 43, 52, 11477}},
    {"VpclmulGf571", {8, 4.6, 69, 128, 84, 74, 88, 23168}},
};

// These are taken to be in the unit already.
constexpr Record kEstimates[] = {
    // Estimated, with m from llvm-mca's cycles at 3 GHz, as the mean of three Arm cores.
    {"NeonP256", weierstrass(4, 12, 2000)},
    {"NeonP384", weierstrass(4, 26, 4000)},
    {"NeonP521", weierstrass(4, 40, 6000)},
    {"NeonSecp256k1", weierstrass(4, 11, 2000)},
    {"NeonP25519", edwards(4, 11, 2000)},
    {"UmulhP256", weierstrass(1, 15, 1500)},
    {"UmulhSecp256k1", weierstrass(1, 16, 1500)},
    {"UmulhP25519", edwards(1, 17, 1500)},
    // Estimated from counts of instructions.
    {"PmullGf163", binary(1, 13, 2500)},
    {"PmullGf233", binary(1, 15, 3500)},
    {"PmullGf283", binary(1, 22, 5000)},
    {"PmullGf409", binary(1, 32, 7000)},
    {"PmullGf571", binary(1, 52, 11000)},

    // For tests alone.
    {"SoftwareGfTiny", binary(1, 20, 500)},
};
// clang-format on

const Costs* find_record(std::span<const Record> records, std::string_view kernel) {
  const auto found = std::ranges::find(records, kernel, &Record::kernel);
  return found == records.end() ? nullptr : &found->costs;
}

}  // namespace

Costs costs_of(std::string_view kernel) {
  if (const Costs* costs = find_record(kZen3, kernel)) return *costs;
  if (const Costs* costs = find_record(kZen4, kernel)) {
    return costs->scaled(find_record(kZen3, kYardstick)->doubling /
                         find_record(kZen4, kYardstick)->doubling);
  }
  if (const Costs* costs = find_record(kEstimates, kernel)) return *costs;
  throw std::logic_error("no costs for " + std::string(kernel));
}

}  // namespace batchsig
