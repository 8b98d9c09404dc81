// Decides what survives a collection: all that the roots reach, then as many cached results as fit,
// the most valuable first.
#pragma once

#include "store/arena.hpp"
#include "store/usage.hpp"
#include "store/world.hpp"

namespace hashlife {

class Collector {
public:
    Collector(Arena& arena, unsigned now) : arena_(arena), now_(now) {}

    // Marks the survivors, about `keep_bytes` of them unless the roots alone need more, and empties
    // the slots whose results will not survive.
    Chore mark(std::vector<Id>& roots, size_t keep_bytes);

    size_t live_bytes() const { return live_bytes_; }

private:
    Chore mark_roots(std::vector<Id>& roots);
    Chore mark_results(size_t keep_bytes);
    size_t mark_tree(Id root);
    int rank_of(Slot slot) const;
    template <class Visit>
    Phase over_nodes(Visit visit);

    Arena& arena_;
    const unsigned now_;
    size_t live_bytes_ = 0;
    std::atomic<size_t> marked_bytes_{0};
};

}  // namespace hashlife
