// The one store of squares that every pattern, rule and thread of the process shares, and the
// policy that keeps it inside its memory budget.
#pragma once

#include <list>
#include <memory>
#include <stdexcept>

#include "store/arena.hpp"
#include "store/index.hpp"
#include "store/world.hpp"

namespace hashlife {

// The squares in use don't fit. The message is what stands in the way: "budget" or "ids".
struct OverBudget : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// What one thread keeps in the store. It outlives a call, so that its free ids serve the next.
struct alignas(64) Pocket {
    std::vector<Id> free[2];  // by kind
    std::vector<Id> roots;
};

// Keeps one square alive between calls.
class Handle {
public:
    explicit Handle(Square square);
    Handle(const Handle& other) : Handle(other.square_) {}
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    Square square() const { return square_; }

private:
    friend class Store;
    Square square_;
    Handle *previous_ = nullptr, *next_ = nullptr;
};

struct Stats {
    size_t squares, bytes;
    uint64_t cache_hits, cache_misses, collections;
};

class Store {
public:
    static Store& instance();

    World world;
    Arena arena;
    Index index;
    std::atomic<uint64_t> cache_hits{0}, cache_misses{0};

    Stats stats();
    void set_budget(size_t bytes) { budget_ = bytes; }

    using PocketRef = std::list<Pocket>::iterator;
    PocketRef lend_pocket();
    void return_pocket(PocketRef pocket);

    // Adds free ids to a pocket. False when `make_room` has to run first.
    bool refill(Pocket& pocket, Kind kind);

    // Counts allocation, in ticks of a fixed share of the memory allowed.
    unsigned clock() const { return clock_.load(std::memory_order_relaxed); }
    size_t bytes_allocated() const { return bytes_allocated_.load(std::memory_order_relaxed); }

    // Grows or collects, for a call that has allocated `call_bytes` so far.
    Chore make_room(Kind kind, size_t call_bytes);
    // Frees all that no root reaches, cached results too.
    Chore collect_all();

private:
    friend class Handle;
    Store();

    size_t bytes_resident() const {
        return arena.blocks_resident() * Arena::kBlockCost + index.bytes();
    }
    size_t usable_budget() const;
    void empty_pockets();
    size_t blocks_beside(size_t index_bytes) const;
    size_t blocks_allowed() const { return blocks_beside(index.bytes()); }
    size_t balanced_index_bytes() const;
    size_t bytes_beside_arena() const;
    bool index_is_crowded() const;
    bool has_room(Kind kind, double share) const;
    std::vector<Id> gather_roots();
    Chore grow(Kind kind);
    Chore collect(double keep_share);

    std::atomic<size_t> budget_;
    size_t allowance_;       // the memory to fill before collecting; at most the budget
    size_t live_bytes_ = 0;  // what the roots reached at the last collection
    std::atomic<uint64_t> collections_{0};
    std::list<Pocket> lent_, spare_;  // guarded by the world's lock

    std::mutex handles_mutex_;  // guards the list of handles
    Handle* first_handle_ = nullptr;

    alignas(64) std::atomic<size_t> squares_{0};  // with the free ids in pockets
    std::atomic<size_t> bytes_allocated_{0};
    alignas(64) std::atomic<unsigned> clock_{0};
};

}  // namespace hashlife
