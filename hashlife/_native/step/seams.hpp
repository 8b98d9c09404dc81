// The summaries of a window's four corners say nothing of the cells along the seams between them.
// This finds the further parts of the window that have to be summarised for those cells.
//
// The five windows of the cross (windows.hpp) would do. But a stream meets a seam in just one
// place, so it is much quicker to follow the seam down the tree, skipping empty space, and to take
// only the smallest windows that have a live cell near it. Where a seam has too many of those, its
// window of the cross is taken whole, which lets the cache deal with any repetition.
#pragma once

#include "step/bands.hpp"
#include "store/mutator.hpp"

namespace hashlife {

constexpr size_t kMaxSeamParts = 128;

struct SeamParts {
    size_t small;  // how many are of the base level; these come first
    size_t large;  // how many are of the level below the window's
};

// Writes the parts, and appends their places. `edges` has the Edge bits of each corner.
SeamParts find_seam_parts(const Mutator& mutator, int level, const Quad& window,
                          const std::array<uint8_t, 4>& edges, Quad* parts,
                          std::vector<PartPlace>& places);

}  // namespace hashlife
