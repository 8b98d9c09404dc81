// Separating cells into objects: still lifes, oscillators and spaceships.
//
// The cells are run in groups that have not affected each other (separation_groups.hpp). A group
// that is back to its first shape is claimed as an object. If it later merges into a larger group
// that comes back too, as a block does in a shuttle, the larger one claims its cells.
//
// The outcome never depends on the order in which cells are visited, so it is the same for a
// pattern that is turned or moved.
#pragma once

#include <map>

#include "analysis/separation_groups.hpp"

namespace hashlife {

enum class Goal {
    // The largest objects. It watches objects that may yet meet, so as to find that a glider
    // between two reflectors, or two oscillators whose sparks touch, are one oscillator.
    kLargestObjects,
    // Any objects that account for all the cells. It stops as soon as it has them.
    kAnyObjects,
    // Like kAnyObjects, but an oscillator never claims the cells of a ship. The answer takes in
    // each object that has any cell in the core.
    kShips,
};

struct Search {
    Goal goal;
    Rectangle core;                            // only these cells need an answer
    int64_t min_generations, max_generations;  // to watch a group before it counts as an object
    int64_t max_span;                          // of all that an object covers meanwhile; below 2^31
    uint64_t max_work;                         // cells times generations, after which it stops
};

using Offset = std::array<int32_t, 2>;  // x and y
using Place = std::array<int64_t, 2>;   // x and y
using Shape = std::vector<Offset>;      // cells in reading order, measured from the first
using PlacesByShape = std::map<Shape, std::vector<Place>>;  // of first cells, in reading order

struct Separation {
    PlacesByShape objects;            // those whose first cell is in the core
    std::vector<Place> unidentified;  // the cells of the core that are in no object
    // The sets of touching cells that are in no object, start in the core and are within max_span.
    PlacesByShape fragments;
    int64_t generations;  // max_generations, or fewer if the work ran out
};

// The level is at most kMaxWordLevel.
Separation separate(Mutator& mutator, Square square, const BlockRule& rule, const Search& search);

// A window is a square whose central quarter by area, its core, is what counts. This gives the four
// windows, a level down, whose cores tile that core; or the empty square for one with an empty
// core. The level is at least kLeafLevel + 3.
std::array<Id, 4> split_window(Mutator& mutator, Square window);

}  // namespace hashlife
