// Stepping a tile for the probe through time, which hashlife/step/probe.py explains.
//
// A tile's core is its middle half each way. Unlike a jump of the whole plane, these functions
// assume nothing about what lies outside the tile, so they compute only what it alone decides.
#pragma once

#include <array>

#include "step/rule.hpp"

namespace hashlife {

// The core after fewer generations than the tile's full step. The tile is above the base level.
Handle later_core(Mutator& mutator, Square tile, const Rule& rule, BigNumber generations);

// The four tiles of half the size whose cores are the quarters of this core, after fewer
// generations than their own full step. Those that are not wanted are left empty.
std::vector<Handle> later_quarters(Mutator& mutator, Square tile, const Rule& rule,
                                   BigNumber generations, std::array<bool, 4> wanted, int threads);

}  // namespace hashlife
