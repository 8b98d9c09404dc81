// The garbage collector. It marks what is to survive, and then compacts it.
//
// Every square that the roots reach survives and is pinned: it keeps its id, so no thread and no
// Handle has to be told of a collection. The room that is left goes to the squares of the most
// useful cached results, as usage.hpp ranks them. Those squares slide down into the gaps, keeping
// their order, and get new ids. A cached result survives if the four quarters of its window and the
// result itself all survive.
#pragma once

#include <vector>

#include "store/result_table.hpp"

namespace hashlife {

class Collector {
public:
    // `index_bytes` is what a square costs beyond the arena.
    Collector(Arena& arena, const ResultTable& table, size_t index_bytes);

    // Chooses the survivors: about `keep_bytes` of them, unless the roots alone need more. While
    // there are results left that have been used more than once, it goes on up to
    // `keep_reused_bytes`. This may fail for want of memory, and then it has changed nothing.
    Maintenance mark(std::vector<Id>& roots, size_t keep_bytes, size_t keep_reused_bytes);

    // Frees the squares that were not chosen, and moves the others. Part way through, when the note
    // of each square holds its new id, this runs `renumbering`, which should update the cache. The
    // index has to be rebuilt afterwards. Once this has begun, it can't fail.
    Maintenance compact(Maintenance renumbering);

    size_t live_bytes() const { return live_bytes_; }
    size_t survivors(Kind kind) const { return survivors_[kind]; }

private:
    Maintenance mark_roots(std::vector<Id>& roots);
    Maintenance mark_cached(size_t keep_bytes, size_t keep_reused_bytes);
    bool is_marked(Id id) const;
    bool try_mark(Id id);
    size_t mark_tree(Id root, std::vector<Id>& stack);
    size_t mark_results(size_t first, size_t last, uint64_t usages, std::vector<Id>& stack);

    void choose_ids(Pool& pool, size_t first, size_t last);
    void renumber(Pool& pool, size_t first, size_t last);
    void slide(Pool& pool, size_t first, size_t last);
    void free_the_rest(Pool& pool);

    Arena& arena_;
    const ResultTable& table_;
    size_t square_bytes_[2];  // by kind, as are the next two
    size_t survivors_[2] = {};
    size_t next_number_[2] = {kReservedIds, kReservedIds};
    bool follows_results_ = false;
    size_t live_bytes_ = 0;
    std::atomic<size_t> marked_bytes_{0};
};

}  // namespace hashlife
