// The one store that every pattern, rule and thread of the process shares. It holds the squares and
// the cached results, and keeps them inside the memory budget by growing and collecting.
//
// Threads' own memory is charged to the budget first. Of the rest, the store fills only a part, its
// allowance, before it collects; sizing.hpp says how much, and how that is divided.
#pragma once

#include <list>
#include <optional>
#include <stdexcept>

#include "store/index.hpp"
#include "store/result_cache.hpp"
#include "store/roots.hpp"
#include "store/sizing.hpp"

namespace hashlife {

// The squares in use don't fit.
struct OverBudget {
    const char* limit;  // "budget" or "ids"
};

// Ids that a thread has taken from a pool and not yet used, the lowest first.
struct FreeIds {
    Id ids[kMaxBatch + kBlockSize];
    Id *next = ids, *end = ids;

    size_t size() const { return size_t(end - next); }
};

// What one thread keeps in the store. It outlives a call, so that its free ids serve the next.
struct alignas(64) ThreadCache {
    FreeIds free[2];  // by kind
    RootStack roots;
    std::thread::id owner;
    size_t charged_bytes = 0;
};

struct Stats {
    size_t squares, bytes;
    uint64_t cache_hits, cache_misses, collections;
};

class Store {
public:
    static Store& instance();

    Safepoints safepoints;
    HandleTable handles;
    Arena arena;
    Index index;
    ResultCache cache;
    alignas(64) std::atomic<uint64_t> cache_hits{0}, cache_misses{0}, windows_copied{0};

    Stats stats();
    size_t budget() const { return budget_; }
    void set_budget(size_t bytes) { budget_ = bytes; }

    using ThreadCacheRef = std::list<ThreadCache>::iterator;
    ThreadCacheRef lend_thread_cache();
    void return_thread_cache(ThreadCacheRef cache) noexcept;

    // Counts a thread's stack or working memory against the budget, until its cache is returned.
    void charge(ThreadCache& cache, size_t bytes);
    void refund(ThreadCache& cache, size_t bytes);

    // Adds free ids to a thread's cache. False when `make_room` has to run first.
    bool refill(ThreadCache& cache, Kind kind);
    // Counts new entries of the result table. False when `make_room` should run.
    bool count_entries(size_t entries);

    // Counts the windows that a rule has had to compute. Returns true when it should become the
    // main rule (see result_cache.hpp). That is once it has done, with no work by the main rule in
    // between, about as much work as changing over would cost and throw away.
    bool should_become_main(Id key, size_t windows);

    // The bytes of all the squares and results that have ever been put in the store.
    size_t bytes_allocated() const { return bytes_allocated_.load(std::memory_order_relaxed); }

    // How often the system has kept the store from growing, and its size the last time.
    uint64_t refusals() const { return refusals_; }
    size_t bytes_when_refused() const { return bytes_when_refused_; }

    // Grows or collects, for a call that has allocated `call_bytes` so far. Afterwards there is
    // room for a batch of squares of the kind given.
    Maintenance make_room(std::optional<Kind> kind, size_t call_bytes);
    // Frees all that no root reaches, cached results too.
    Maintenance collect_all();

private:
    explicit Store(size_t max_blocks);

    void after_fork(bool in_child);
    void empty_thread_caches();
    std::vector<Id> gather_roots();

    size_t usable_budget();
    size_t blocks_bytes() const;
    Sizes current_sizes() const;
    Sizes sizes_of(size_t nodes, size_t leaves, size_t entries) const;
    Demand demand() const;
    bool has_room(Kind kind, double share) const;
    bool is_out_of_addresses(Kind kind) const;
    void set_capacity(Kind kind, size_t bytes);
    Maintenance grow();
    Maintenance collect(double keep_share);

    std::atomic<size_t> budget_{SIZE_MAX};
    std::atomic<uint64_t> collections_{0}, refusals_{0};
    std::atomic<size_t> bytes_when_refused_{0};
    std::list<ThreadCache> lent_, spare_;  // guarded by the safepoints' lock

    // Only maintenance changes these.
    alignas(64) size_t allowance_ = 0;  // the memory to fill before collecting; see sizing.hpp
    size_t live_bytes_ = 0;             // what the roots reached at the last collection
    size_t allowed_charge_ = 0;  // the threads' own memory that the allowance leaves room for
    size_t entries_goal_ = 0;    // the entries at which the table's size is next looked at
    size_t survivors_[2] = {}, kept_table_bytes_ = 0;  // what the last collection left
    Sizes last_cycle_;                                 // what was asked for before that collection

    alignas(64) std::atomic<size_t> squares_[2] = {};  // by kind, with the free ids of threads
    std::atomic<size_t> indexed_{0};                   // the two together
    std::atomic<size_t> entries_{0}, bytes_allocated_{0}, charged_bytes_{0};
    std::atomic<size_t> main_rules_work_{0}, other_rules_work_{0};
};

}  // namespace hashlife
