// The objects and the ships in flight in one tile of a pattern.
//
// A tile is a square of which only the middle half each way, its core, needs an answer. The rest is
// a margin that shows what can affect the core. separation_claims.hpp and separation_ships.hpp say
// how the objects and the ships are found.
#pragma once

#include <map>

#include "analysis/separation_claims.hpp"

namespace hashlife {

using Offset = std::array<int32_t, 2>;  // x and y
using Place = std::array<int64_t, 2>;   // x and y, from the core's top-left cell
using Shape = std::vector<Offset>;      // cells in reading order, measured from the first
using PlacesByShape = std::map<Shape, std::vector<Place>>;  // of first cells

// What has its first cell in the core.
struct Separation {
    PlacesByShape objects;
    PlacesByShape ships;        // in flight, and not part of a larger ship
    PlacesByShape inner_ships;  // in flight, and part of a larger ship
};

// The level is at most kMaxWordLevel. `held_bytes` is the memory that the caller keeps for the
// answers so far, which counts against the budget too.
Separation separate(Mutator& mutator, Square square, const BlockRule& rule, const Search& search,
                    size_t held_bytes);

// The four tiles, a level down, whose cores make up this tile's core. A tile whose core is empty is
// given as the empty square. The level is at least kLeafLevel + 3.
std::array<Id, 4> split_tile(Mutator& mutator, Square tile);

}  // namespace hashlife
