// The result cache as it works once the store has filled its budget; see ResultCache::is_lean.
//
// Each window is made a node, and its result lies there. That costs a search of the index for
// every lookup. But many windows are results or quarters too, and then need no room of their own.
// And each result has a Usage, by which the collector can rank them all.
#pragma once

#include "store/mutator.hpp"

namespace hashlife {

// As ResultCache's `look_up_again` and `publish`, but with a safepoint. So the results must hold
// valid ids or zeros beforehand.
ResultCache::Missing look_up_in_nodes(Mutator& mutator, const ResultCache::Lookup& lookup,
                                      uint64_t wanted);
void publish_in_nodes(Mutator& mutator, Id key, int level, std::span<const Quad> windows,
                      const Id* results);

// Notes that the results of these windows' quarters have been read.
void note_uses_of_quarters(Mutator& mutator, std::span<const Quad> windows);

}  // namespace hashlife
