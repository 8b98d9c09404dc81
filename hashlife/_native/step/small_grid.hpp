// A bounded grid as one array, stepped a generation at a time. A small chaotic grid repeats nothing
// that HashLife could cache, so this is the faster way for it.
#pragma once

#include <vector>

#include "kernel/automaton.hpp"
#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// The array has a margin round the grid, as wide as the rule's range. A HaloPart is a rectangle of
// that margin, which is copied from the grid before each generation. `first` is its top-left cell
// and `source` is the cell to copy there, both as offsets into the array. The steps say how the
// source moves as we go across and down the rectangle, which lets it be turned or mirrored.
struct HaloPart {
    int64_t first, width, height;
    int64_t source, source_step_across, source_step_down;
};

struct GridRun {
    Handle square;
    uint64_t generations;  // fewer than were asked for, if there is a period
    uint64_t period;       // 0, or a number of generations after which these cells come back
};

// The grid is the top-left `width` by `height` cells of the square. With no halo it is a plane.
GridRun run_grid(Mutator& mutator, Square square, const Automaton& automaton, Patches patches,
                 size_t width, size_t height, std::span<const HaloPart> halo, uint64_t generations);

}  // namespace hashlife
