// The node lines of a macrocell file. hashlife/formats/macrocell.py does the rest.
#pragma once

#include <bitset>
#include <string_view>

#include "formats/paged_text.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// What is wrong with the line that starts at `offset`.
struct MacrocellError {
    enum Cause { syntax, leaf, level, state, forward_reference, child_level, unreachable };
    Cause cause;
    size_t offset;
};

struct MacrocellRead {
    Square square;            // at least a Node, with the file's root at its corner
    int root_level;           // 0 if there are no nodes
    std::bitset<256> states;  // those in level-1 nodes, where the odd ones were taken as alive
};

// Lines end in LF. Blank ones, and those that start with `#` or `[`, are skipped.
MacrocellRead read_macrocell(Mutator& mutator, std::string_view text);

PagedText write_macrocell(Mutator& mutator, Square square);

}  // namespace hashlife
