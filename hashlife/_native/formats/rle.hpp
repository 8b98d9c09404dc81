// The runs of an RLE file. hashlife/formats/rle.py does the rest.
#pragma once

#include <string_view>
#include <vector>

#include "formats/paged_text.hpp"
#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// With texts shorter than kMaxRleBytes, positions stay below 2^kMaxWordLevel.
constexpr uint64_t kMaxRleCount = 999'999'999;
constexpr size_t kMaxRleBytes = size_t(1) << 32;

struct RleRead {
    Square square;  // its corner is where the reading began
    // With more than two states, long runs are left out of `square`. For each bit of the state,
    // lowest first, these hold the cells of such runs that have it set, at one bit to a cell.
    std::vector<Square> long_runs{};
    uint64_t x = 0, y = 0;  // where the next item would go
    size_t stop = 0;        // the offset of the first item not read, or the text's length
};

// Reads counts, `b`, `o`, `$` and ASCII white space, up to anything else or a count of 0 or above
// kMaxRleCount.
RleRead read_rle(Mutator& mutator, std::string_view text);

// The same with the tags of states too: `.`, `A` to `X`, and `pA` to `yO`. It also stops at a state
// that is not below `states`.
RleRead read_state_rle(Mutator& mutator, std::string_view text, int states, Patches patches);

// Lines of at most 70 characters, ending in `!`. Each cell of `edges` holds the XOR of the
// pattern's state there and its state one cell to the left, so only the ends of runs are visited.
// The writing begins at the cell (left, top) of `edges`.
PagedText write_rle(Mutator& mutator, Square edges, Patches patches, uint64_t left, uint64_t top);

}  // namespace hashlife
