// The node lines of a macrocell file. hashlife/formats/macrocell.py does the rest.
#pragma once

#include <bitset>
#include <string_view>

#include "formats/paged_text.hpp"
#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// What is wrong with the line that starts at `offset`.
struct MacrocellError {
    enum Cause { syntax, leaf, level, state, forward_reference, child_level, unreachable };
    Cause cause;
    size_t offset;
};

struct MacrocellRead {
    Square square;            // larger than a leaf, with the file's root at its corner
    int root_level;           // as the file counts it, in cells; 0 if there are no nodes
    std::bitset<256> states;  // those in level-1 nodes, for the caller to check against the rule
};

// Lines end in LF. Blank ones, and those that start with `#` or `[`, are skipped. Drawn leaves are
// read only if a cell is one bit.
MacrocellRead read_macrocell(Mutator& mutator, std::string_view text, Patches patches);

// The two-state form, whose smallest squares are drawings of 8x8 cells.
PagedText write_macrocell(Mutator& mutator, Square square);

// The multi-state form, whose smallest squares are lines of four states.
PagedText write_state_macrocell(Mutator& mutator, Square square, Patches patches);

}  // namespace hashlife
