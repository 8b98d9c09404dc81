#pragma once

#include "step/plan.hpp"

namespace hashlife {

// How many levels `advance` recurses through.
int levels_to_advance(Square square, const Rule& rule, BigNumber generations);

// Everything that the cells of `square` become after one or more generations, with nothing alive
// outside it. The square returned has the same centre, and is as small as that allows.
Square advance(Mutator& mutator, Square square, const Rule& rule, BigNumber generations,
               int threads);

}  // namespace hashlife
