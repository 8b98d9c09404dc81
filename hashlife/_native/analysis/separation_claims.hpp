// Finding the objects among a list of cells: still lifes, oscillators and spaceships.
//
// The cells are run in groups that have not affected each other (separation_groups.hpp). A group
// that is back to its first shape is claimed as an object. If it later merges into a larger group
// that comes back too, as a block does in a shuttle, the larger one claims its cells.
//
// The outcome never depends on the order in which cells are visited, so it is the same for a
// pattern that is turned or moved.
#pragma once

#include "analysis/separation_groups.hpp"

namespace hashlife {

enum class Goal {
    // The largest objects. It watches objects that may yet meet, so as to find that a glider
    // between two reflectors, or two oscillators whose sparks touch, are one oscillator.
    kLargestObjects,
    // Any objects that account for all the cells. It stops as soon as it has them.
    kAnyObjects,
    // The largest objects, and also the ships in flight (separation_ships.hpp).
    kObjectsAndShips,
    // The same ships, without a long wait for oscillators. So some large objects may be missed.
    kShips,
};

struct Search {
    Goal goal;
    Rectangle core;                            // only these cells need an answer
    int64_t min_generations, max_generations;  // to watch a group before it counts as an object
    int64_t max_span;                          // of all that an object covers meanwhile; below 2^31
};

// Each of these is complete in the core. Outside it, some objects may be missed.
struct Claims {
    List<Cells> objects;
    // Every group that was claimed as a spaceship, even if a larger object claimed it later. They
    // are not kept for kLargestObjects.
    List<Cells> ships;
    Cells unclaimed;  // only those in the core
};

Claims claim_objects(Mutator& mutator, const BlockRule& rule, const Cells& cells,
                     const Search& search);

}  // namespace hashlife
