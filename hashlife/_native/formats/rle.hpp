// The body of an RLE file, in its plain spelling. hashlife/formats/rle.py does the rest.
#pragma once

#include <string_view>

#include "formats/paged_text.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// With texts shorter than kMaxRleBytes, positions stay below 2^kMaxWordLevel.
constexpr uint64_t kMaxRleCount = 999'999'999;
constexpr size_t kMaxRleBytes = size_t(1) << 34;

struct RleRead {
    Square square;  // its corner is where the reading began
    uint64_t x, y;  // where the next item would go
    size_t stop;    // the offset of the first item not read, with its count; or the text's length
};

// Reads counts, `b`, `o`, `$` and ASCII white space, up to anything else or a count of 0 or above
// kMaxRleCount.
RleRead read_rle(Mutator& mutator, std::string_view text);

// Lines of at most 70 characters, ending in `!`. The cells of `edges` are those where a run begins
// or just after one ends, and (left, top) in it is where the writing begins.
PagedText write_rle(Mutator& mutator, Square edges, uint64_t left, uint64_t top);

}  // namespace hashlife
