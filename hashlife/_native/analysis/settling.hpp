// The quick way to a soup's lifespan and ash. It gives a proved answer, or none.
//
// The soup runs on a Board until its activity looks periodic. That is only a guess at a period,
// and the proof follows:
//
// 1. Watch it for that period. Cut all the cells that were ever alive into clusters that lie more
//    than two cells apart. No cell has neighbours in two clusters, so each ran as it would alone.
// 2. Each cluster must be back to its first shape, perhaps moved. So, alone, it repeats for ever.
// 3. Clusters that move alike keep their distance. Any two others must never come within two cells
//    of each other, going by their boxes. So the pattern is these clusters for ever.
// 4. Step back while the board holds just these clusters, each taken back along its own course.
//    The earliest such generation is the lifespan.
#pragma once

#include <optional>

#include "analysis/board.hpp"

namespace hashlife::settling {

// The cells of a cluster, from its first, in reading order.
using Shape = std::vector<Position>;

struct Settled {
    int lifespan;
    std::vector<Shape> clusters;
};

// Runs a board that was just started. There is no answer for a soup that is not seen to be ash by
// generation `limit`, that explodes or leaves the board, or whose ash has an unusual period.
std::optional<Settled> settle(Mutator& mutator, Board& board, int limit);

}  // namespace hashlife::settling
