// The envelope of a pattern: every cell that is alive at some time in a span of generations.
//
// This is the HashLife recursion with a second result. Besides what the centre of a window becomes,
// it keeps the union of all that the centre was on the way. Equal windows are computed once.
//
// The results are held in a table of the call's own, and all stay alive until it ends. So a call
// gives up when the table reaches a set size, and the caller then asks for shorter spans.
#pragma once

#include <optional>

#include "step/rule.hpp"

namespace hashlife {

// Two squares of one level, with the same centre as the square that they came from.
struct Envelope {
    Square last;     // the final generation
    Square visited;  // the union of every generation after the first
};

// The level of the window that has room for the square to grow for so many generations.
int envelope_level(Square square, const Rule& rule, BigNumber generations);

// Nothing, if it needs more than `max_results` results. The square is larger than a leaf.
std::optional<Envelope> envelope(Mutator& mutator, Square square, const Rule& rule,
                                 BigNumber generations, size_t max_results);

}  // namespace hashlife
