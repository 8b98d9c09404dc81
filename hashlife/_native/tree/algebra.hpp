// Squares made from squares. Each operation costs by the distinct nodes that it meets.
// Coordinates count from a square's top-left cell.
#pragma once

#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

enum class Operation { either, both, first_only, just_one };

// Two squares of one level, cell by cell.
Id combine(Mutator& mutator, Operation operation, Square first, Square second);

// The square of `level` whose corner is at (x, y) in a plane that holds only `square`. Coordinates
// are taken from 2^reach cells above and left of it, and lie below 2^(reach + 1); `reach` is at
// least both levels.
Id window(Mutator& mutator, Square square, int reach, BigNumber x, BigNumber y, int level);

// Only the cells at or after `place` along one axis, or only those before it.
Id cut(Mutator& mutator, Square square, bool vertical, BigNumber place, bool keep_after);

// Transposed if asked, and then flipped, within the square. A patch moves as one cell.
Id reorient(Mutator& mutator, Square square, bool transpose, bool flip_x, bool flip_y,
            Patches patches = {0});

// The corners at which the square agrees with `wanted`, live or dead, in every cell of the mask. If
// `wanted` is empty, it is the corners at which they don't agree, since the others are infinite.
Id match(Mutator& mutator, Square square, const Leaf& wanted, const Leaf& mask);

}  // namespace hashlife
