// Converts between a square of the store and an array of cells, a byte each. The array's first cell
// is the square's top-left one.
#pragma once

#include <vector>

#include "kernel/automaton.hpp"
#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

struct CellRows {
    uint8_t* cells;
    size_t stride, width, height;

    bool empty() const { return width == 0 || height == 0; }

    // The rows from the cell (x, y) on, of which there may be none.
    CellRows from(size_t x, size_t y) const {
        if (x >= width || y >= height) return {cells, stride, 0, 0};
        return {cells + y * stride + x, stride, width - x, height - y};
    }
};

// The rows start as zeros. Cells beyond them are left out.
void unpack_square(Mutator& mutator, Square square, Patches patches, CellRows rows);

// Cells beyond the rows are empty.
Id pack_square(Mutator& mutator, CellRows rows, Patches patches, int level);

// The same, into the smallest square above a leaf that holds the rows.
Handle square_of(Mutator& mutator, CellRows rows, Patches patches);

// An array for the automaton to step. It lives in `memory`, which grows to hold it and counts
// against the budget. If the budget has no room, this throws before it takes the memory.
CellArray cell_array(Mutator& mutator, const Automaton& automaton, size_t width, size_t height,
                     std::vector<Leaf>& memory);

}  // namespace hashlife
