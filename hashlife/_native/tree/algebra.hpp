// Squares made from squares. Each operation costs by the distinct nodes that it meets.
// Coordinates count from a square's top-left cell.
#pragma once

#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

enum class Operation { either, both, first_only, just_one };

// Two squares of one level, cell by cell.
Id combine(Mutator& mutator, Operation operation, Square first, Square second);

// Cuts a square of `level` out of a plane that holds only `square`. Its top-left corner is at (x,
// y), counted from a point 2^reach cells above and left of the corner of `square`, so that no
// coordinate is negative. Both are below 2^(reach + 1), and `reach` is at least as large as both
// levels.
Id square_at(Mutator& mutator, Square square, int reach, BigNumber x, BigNumber y, int level);

// Only the cells at or after `place` along one axis, or only those before it.
Id cut(Mutator& mutator, Square square, bool vertical, BigNumber place, bool keep_after);

// Transposed if asked, and then flipped, within the square. A patch moves as one cell.
Id reorient(Mutator& mutator, Square square, bool transpose, bool flip_x, bool flip_y,
            Patches patches = {0});

// Slides `wanted` over the square, and returns a square with a live cell at each position of its
// top-left corner where the two agree in every cell of the mask. An empty `wanted` agrees at
// infinitely many positions, so for that the positions where they disagree are returned.
Id match(Mutator& mutator, Square square, const Leaf& wanted, const Leaf& mask);

}  // namespace hashlife
