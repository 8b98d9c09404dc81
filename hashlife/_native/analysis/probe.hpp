// Stepping a tile for the probe through time, which hashlife/step/probe.py explains.
//
// A tile's core is its middle half each way. Unlike a jump of the whole plane, these functions
// assume nothing about what lies outside the tile, so they compute only what it alone decides.
#pragma once

#include <array>

#include "step/rule.hpp"

namespace hashlife {

// The four tiles of half the size whose cores are the quarters of this core, after fewer
// generations than their own full step. Those that are not wanted are left empty.
std::vector<Handle> later_quarters(Mutator& mutator, Square tile, const Rule& rule,
                                   BigNumber generations, std::array<bool, 4> wanted, int threads);

// Bit g is set if, after g generations, the bits of the core under the mask are not those expected.
// The tile's full step is at least 128 generations, and `expected` lies within the mask.
uint64_t differing_generations(Mutator& mutator, Square tile, const Rule& rule, Id mask,
                               Id expected);

}  // namespace hashlife
