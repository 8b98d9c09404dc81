// Exact counts of live cells, of any size.
#pragma once

#include <vector>

#include "store/mutator.hpp"

namespace hashlife {

// Numbers of equal length, each as `limbs` 64-bit digits, the least significant first.
struct Counts {
    size_t limbs;
    std::vector<uint64_t> digits;
};

// The populations of squares of one level.
Counts populations(Mutator& mutator, std::span<const Id> squares, int level);

}  // namespace hashlife
