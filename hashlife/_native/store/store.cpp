#include "store/store.hpp"

#include <algorithm>
#include <cstring>

#include "platform/threads.hpp"
#include "store/collector.hpp"

namespace hashlife {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kAllBlocks = (size_t(1) << 30) / kBlockSize;
constexpr size_t kHashTableAddressesPerBlock = kBlockSize * 128;  // for the result table
constexpr size_t kIndexAddressesPerBlock = kBlockSize * 16;

constexpr size_t kTableBytesPerSurvivor = 16;  // for an entry that outlives a collection
// A collection keeps this share of the memory for squares. Keeping more would recompute less, but
// collect more often.
constexpr double kKeepShare = 0.66;
// A collection's time goes by the number of squares, and a leaf takes five times the memory of a
// node. So where leaves take most of the memory, collections are quick, and it pays to keep up to
// this much more of the results that have been reused.
constexpr double kExtraForLeaves = 0.4;
constexpr double kMaxLiveShare = 0.9;    // past this, collections would free too little to go on
constexpr double kMinFreedShare = 0.02;  // a collection that leaves less room than this has failed

// How many blocks to reserve addresses for. That is enough for all ids or, where the address space
// is limited, as many as fit in half of it.
size_t blocks_that_have_addresses() {
    constexpr size_t kPerBlock =
        Arena::kAddressesPerBlock + kHashTableAddressesPerBlock + kIndexAddressesPerBlock;
    for (size_t blocks = kAllBlocks;; blocks = blocks / 4 * 3) {
        try {
            Pages twice(2 * (blocks * kPerBlock + 32 * kHugePageBytes), Pages::kSparse);
            return blocks;
        } catch (const std::bad_alloc&) {
            if (blocks < 256) throw;
        }
    }
}

}  // namespace

Store& Store::instance() {
    // It is never destroyed, since threads may still run as the process exits.
    static Store* store = new Store(blocks_that_have_addresses());
    return *store;
}

Store::Store(size_t max_blocks)
    : arena(max_blocks),
      index(max_blocks * kIndexAddressesPerBlock),
      cache(arena, max_blocks * kHashTableAddressesPerBlock) {
    around_fork(
        [] {
            instance().safepoints.before_fork();
            instance().handles.mutex.lock();
        },
        [] { instance().after_fork(false); }, [] { instance().after_fork(true); });
}

void Store::after_fork(bool in_child) {
    handles.mutex.unlock();
    safepoints.after_fork(in_child);
    if (!in_child) return;
    // The other threads are gone, and their calls with them.
    for (auto next = lent_.begin(); next != lent_.end();) {
        const ThreadCacheRef cache = next++;
        if (cache->owner != std::this_thread::get_id()) return_thread_cache(cache);
    }
}

Stats Store::stats() {
    const auto lock = safepoints.lock();
    return {indexed_, blocks_bytes() + index.bytes() + cache.table.bytes(), cache_hits,
            cache_misses, collections_};
}

// ---- Threads

Store::ThreadCacheRef Store::lend_thread_cache() {
    const auto lock = safepoints.lock();
    if (spare_.empty()) spare_.emplace_back();
    lent_.splice(lent_.begin(), spare_, spare_.begin());
    lent_.front().owner = std::this_thread::get_id();
    return lent_.begin();
}

void Store::return_thread_cache(ThreadCacheRef cache) noexcept {
    const auto lock = safepoints.lock();
    cache->roots.clear();
    charged_bytes_ -= std::exchange(cache->charged_bytes, 0);
    spare_.splice(spare_.begin(), lent_, cache);
}

void Store::charge(ThreadCache& cache, size_t bytes) {
    cache.charged_bytes += bytes;
    charged_bytes_ += bytes;
}

void Store::refund(ThreadCache& cache, size_t bytes) {
    cache.charged_bytes -= bytes;
    charged_bytes_ -= bytes;
}

bool Store::refill(ThreadCache& cache, Kind kind) {
    if (charged_bytes_ > allowed_charge_) return false;
    FreeIds& free = cache.free[kind];
    std::memmove(free.ids, free.next, free.size() * sizeof(Id));
    free.end = free.ids + free.size(), free.next = free.ids;

    // Room in the index is booked first, so that it can't fill however many threads race here.
    Pool& pool = arena.pool(kind);
    const bool booked = indexed_.fetch_add(kBlockSize) + kBlockSize <= index.room();
    const size_t count = booked ? pool.take_block(free.end) : 0;
    if (count < kBlockSize) indexed_ -= kBlockSize - count;
    free.end += count;
    squares_[kind] += count;
    bytes_allocated_ += count * pool.square_bytes();
    return count > 0;
}

bool Store::count_entries(size_t entries) {
    cache.table.count_entries(entries);
    bytes_allocated_ += entries * kTableBytesPerEntry;
    return (entries_ += entries) <= entries_goal_;
}

bool Store::should_become_main(Id key, size_t windows) {
    if (key == cache.main_key()) {
        if (windows > 0) main_rules_work_ += windows, other_rules_work_ = 0;
        return false;
    }
    const size_t buckets = cache.table.buckets();
    const size_t cost = std::min(main_rules_work_ / 2, 2 * buckets) + buckets / 16;
    if (cache.main_key() != kEmpty && (other_rules_work_ += windows) <= cost) return false;
    main_rules_work_ = other_rules_work_ = 0;
    return true;
}

// Takes back the ids that threads hold for later use. They are marked as taken, so maintenance
// would mistake them for squares.
void Store::empty_thread_caches() {
    for (std::list<ThreadCache>* caches : {&lent_, &spare_}) {
        for (ThreadCache& cache : *caches) {
            for (const Kind kind : kKinds) {
                FreeIds& free = cache.free[kind];
                squares_[kind] -= free.size();
                indexed_ -= free.size();
                while (free.next < free.end) arena.pool(kind).give_back(*free.next++);
            }
        }
    }
}

std::vector<Id> Store::gather_roots() {
    std::vector<Id> roots{cache.main_key()};
    for (const ThreadCache& cache : lent_) cache.roots.append_to(roots);
    handles.append_to(roots);
    return roots;
}

// ---- Sizes

// Threads' stacks and working memory come out of the budget too, and so do part-filled pages.
size_t Store::usable_budget() {
    const size_t budget = budget_, charged = charged_bytes_;
    allowed_charge_ = std::max(charged + charged / 4, std::min(budget / 32, 2 * kMegabyte));
    return budget - std::min(budget, allowed_charge_ + std::min(budget / 32, 8 * kMegabyte));
}

size_t Store::blocks_bytes() const {
    const Pool &nodes = arena.pool(kNodes), &leaves = arena.pool(kLeaves);
    return nodes.blocks_in_use() * nodes.block_bytes() +
           leaves.blocks_in_use() * leaves.block_bytes();
}

Sizes Store::current_sizes() const {
    const Pool &nodes = arena.pool(kNodes), &leaves = arena.pool(kLeaves);
    return {nodes.capacity() * nodes.block_bytes(), leaves.capacity() * leaves.block_bytes(),
            index.bytes(), cache.table.bytes()};
}

Sizes Store::sizes_of(size_t nodes, size_t leaves, size_t entries) const {
    return {nodes * arena.pool(kNodes).square_bytes(), leaves * arena.pool(kLeaves).square_bytes(),
            size_t(double(nodes + leaves) * Index::kBytesPerSquare), entries * kTableBytesPerEntry};
}

Demand Store::demand() const {
    // A whole batch of each kind counts as used, so that there is always room for one.
    constexpr size_t kReserve = kMaxBatch + 3 * kBlockSize;
    const size_t nodes = squares_[kNodes], leaves = squares_[kLeaves];
    Sizes used = sizes_of(nodes + kReserve, leaves + kReserve, entries_);
    // Until the first collection there is memory to spare, and the table gets a generous size.
    // After it, the table asks only for what it holds.
    used.table = kept_table_bytes_ ? kept_table_bytes_ + used.table : table_bytes_for(entries_);
    // Direct lookups need a table that is large compared with the ids (see result_table.hpp). The
    // number of ids may soon double, so the table grows ahead of it.
    if (cache.main_key() != kEmpty) {
        const size_t ids = std::max(arena.id_limit(), 2 * std::max(nodes, leaves) + 4 * kReserve);
        used.table = std::max(used.table,
                              std::min(ResultTable::bytes_for_ids(ids + ids / 2), allowance_ / 8));
    }
    const auto least = [&](Kind kind) {
        return arena.pool(kind).blocks_in_use() * arena.pool(kind).block_bytes();
    };
    // Just after a collection there is little to go by, so the cycle before it counts too.
    Sizes recent = sizes_of(nodes - survivors_[kNodes], leaves - survivors_[kLeaves], entries_);
    recent.nodes += last_cycle_.nodes / 4, recent.leaves += last_cycle_.leaves / 4;
    recent.index += last_cycle_.index / 4, recent.table += last_cycle_.table / 4;
    return {allowance_, current_sizes(), used, {least(kNodes), least(kLeaves), 0, 0}, recent};
}

// Whether a share of the pool is free, and in any case enough for a whole batch. With less, a
// thread would collect again before it had made anything.
bool Store::has_room(Kind kind, double share) const {
    const Pool& pool = arena.pool(kind);
    const size_t wanted =
        std::max(kMaxBatch + kBlockSize, size_t(share * double(pool.capacity() * kBlockSize)));
    return pool.free_ids(wanted) >= wanted && indexed_ + wanted <= index.room();
}

bool Store::is_out_of_addresses(Kind kind) const {
    return arena.pool(kind).capacity() >= arena.pool(kind).max_blocks;
}

void Store::set_capacity(Kind kind, size_t bytes) {
    Pool& pool = arena.pool(kind);
    pool.set_capacity(std::min(bytes / pool.block_bytes(), pool.max_blocks),
                      budget_ >= 256 * kMegabyte);
    cache.check_ids(false);
}

// ---- Maintenance

Maintenance Store::make_room(std::optional<Kind> kind, size_t call_bytes) {
    const size_t budget = usable_budget();
    const size_t wanted = allowance_for(budget, live_bytes_, call_bytes);
    allowance_ = std::min(std::max(allowance_, wanted), budget);
    bool refused = false;
    // Each remedy is harsher than the one before: grow, drop some of the cache, drop all of it.
    for (const double keep_share : {1.0, kKeepShare, kKeepShare / 2, 0.0}) {
        if (keep_share < 1) {
            // If an earlier, larger call raised the allowance, each collection lowers it by a
            // quarter.
            allowance_ = std::min(std::max(allowance_ / 4 * 3, wanted), budget);
            co_await collect(keep_share);
            allowance_ = std::max(allowance_, allowance_for(budget, live_bytes_, 0));
        }
        try {
            co_await grow();
        } catch (const std::bad_alloc&) {
            refused = true;  // but collecting may let the call go on in the memory that it has
        }
        const Sizes sizes = current_sizes();
        if (refused || (kind && is_out_of_addresses(*kind))) {
            bytes_when_refused_ = sizes.total();
            ++refusals_;
        }
        const bool has_ids = !kind || has_room(*kind, keep_share > 0 ? kMinFreedShare : 0);
        if (keep_share == 1) {
            // A job that makes few squares never fills the pools, though its table may be starved.
            const bool starved = demand().recent.table > allowance_ && sizes.table < allowance_ / 4;
            if (has_ids && !starved && sizes.total() <= allowance_ + budget / 64) co_return;
        } else if (has_ids && double(live_bytes_) <=
                                  kMaxLiveShare * double(refused ? sizes.total() : budget)) {
            co_return;
        }
    }
    if (!refused && !(kind && is_out_of_addresses(*kind))) throw OverBudget{"budget"};
    if (!refused && arena.pool(kNodes).max_blocks == kAllBlocks) throw OverBudget{"ids"};
    throw std::bad_alloc();
}

// The store is valid after each step here, so it does no harm if the system refuses memory half
// way.
Maintenance Store::grow() {
    Demand demand = this->demand();
    const Sizes current = demand.current;
    demand.least.index = current.index, demand.least.table = current.table;
    const Sizes next = next_sizes(demand);
    const size_t table_bytes = std::min(next.table, cache.table.max_bytes());
    const size_t unfilled = table_bytes - std::min(table_bytes, demand.used.table);
    entries_goal_ = entries_ + std::max(unfilled, table_bytes / 8) / table_bytes_for(1) + 1024;

    // The one that shrinks goes first, to stay within the budget.
    if (next.leaves < current.leaves) set_capacity(kLeaves, next.leaves);
    set_capacity(kNodes, next.nodes);
    set_capacity(kLeaves, next.leaves);
    if (const size_t bytes = std::min(next.index, index.max_bytes()); bytes > current.index) {
        Maintenance rebuilding = index.rebuild(arena);
        index.resize(bytes);
        empty_thread_caches();
        co_await rebuilding;
    }
    if (table_bytes > current.table) {
        Maintenance resizing = cache.table.rehash(table_bytes);
        cache.table.make_room(table_bytes);
        co_await resizing;
        cache.check_ids(true);
    }
}

Maintenance Store::collect(double keep_share) {
    Collector collector(arena, cache.table, size_t(Index::kBytesPerSquare));
    const size_t table_bytes = cache.table.bytes();
    Maintenance compacting = collector.compact(cache.table.rehash(table_bytes, &arena));
    size_t smaller_table = 0;
    Maintenance shrinking = cache.table.rehash(smaller_table), reindexing = index.rebuild(arena);
    std::vector<Id> roots = gather_roots();
    empty_thread_caches();
    const Demand before = demand();
    const size_t for_squares = std::min(before.current.total(), allowance_) -
                               std::min(before.current.table, allowance_ / 2);
    const double of_leaves =
        double(before.current.leaves) / double(before.current.total() - before.current.table);
    const double keep_bytes = keep_share * double(for_squares);
    co_await collector.mark(roots, size_t(keep_bytes),
                            size_t(keep_bytes * (1 + of_leaves * kExtraForLeaves)));

    // From here on the store is unsound until the end, so nothing may allocate or fail.
    co_await compacting;
    live_bytes_ = collector.live_bytes();
    for (const Kind kind : kKinds) squares_[kind] = survivors_[kind] = collector.survivors(kind);
    indexed_ = survivors_[kNodes] + survivors_[kLeaves];
    entries_ = 0;
    kept_table_bytes_ = cache.table.entries_rehashed() * kTableBytesPerSurvivor;
    cache.table.next_tick();
    last_cycle_ = before.recent;

    const Demand after = demand();
    const Sizes next = next_sizes(after);
    smaller_table = next.table;
    if (smaller_table < table_bytes) co_await shrinking;
    for (const Kind kind : kKinds) arena.pool(kind).clear_notes();
    // The pools only shrink here, which can't fail.
    set_capacity(kNodes, std::min(next.nodes, after.current.nodes));
    set_capacity(kLeaves, std::min(next.leaves, after.current.leaves));
    try {
        index.resize(std::min(next.index, index.max_bytes()));
    } catch (const std::bad_alloc&) {
        // The index could not grow. It held all the survivors before, so its present size will do.
    }
    co_await reindexing;
    cache.check_ids(true);
    ++collections_;
}

Maintenance Store::collect_all() {
    allowance_ = allowance_for(usable_budget(), 0, 0);
    entries_goal_ = 0;
    co_await collect(0);
}

}  // namespace hashlife
