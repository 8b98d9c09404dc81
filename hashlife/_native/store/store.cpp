#include "store/store.hpp"

#include <algorithm>

#include "store/collector.hpp"
#include "store/members.hpp"

namespace hashlife {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kFirstIndexBytes = 128 << 10;

// Far below the budget, a long series of small calls still has its garbage collected. The allowance
// is this minimum, or a multiple of what is live or of what one call needs, whichever is most.
constexpr size_t kMinAllowance = 48 * kMegabyte, kAllowancePerLive = 4, kAllowancePerCall = 8;

// Of what is in use, at a collection. Keeping more recomputes less, but collects much more often.
constexpr double kKeepShare = 0.66;
constexpr double kMaxLiveShare = 0.9;    // past this, collections would free too little to go on
constexpr double kMinFreedShare = 0.02;  // a collection that leaves less room than this has failed
constexpr size_t kTicksPerAllowance = 32;

}  // namespace

Handle::Handle(Square square) : square_(square) {
    Store& store = Store::instance();
    std::lock_guard lock(store.handles_mutex_);
    next_ = std::exchange(store.first_handle_, this);
    if (next_) next_->previous_ = this;
}

Handle::~Handle() {
    Store& store = Store::instance();
    std::lock_guard lock(store.handles_mutex_);
    (previous_ ? previous_->next_ : store.first_handle_) = next_;
    if (next_) next_->previous_ = previous_;
}

Store& Store::instance() {
    static Store* store = new Store;  // never destroyed: threads may still run as the process exits
    return *store;
}

Store::Store()
    : index(kFirstIndexBytes, arena.max_blocks() * Arena::kBlockBytes / 3),
      budget_(SIZE_MAX),
      allowance_(kMinAllowance) {
    around_fork(
        [] {
            instance().world.freeze();
            instance().handles_mutex_.lock();
        },
        [] {
            instance().handles_mutex_.unlock();
            instance().world.thaw(false);
        },
        [] {
            instance().handles_mutex_.unlock();
            instance().world.thaw(true);
        });
}

Stats Store::stats() {
    const auto lock = world.lock();
    return {squares_, bytes_resident(), cache_hits, cache_misses, collections_};
}

Store::PocketRef Store::lend_pocket() {
    const auto lock = world.lock();
    if (spare_.empty()) spare_.emplace_back();
    lent_.splice(lent_.begin(), spare_, spare_.begin());
    return lent_.begin();
}

void Store::return_pocket(PocketRef pocket) {
    const auto lock = world.lock();
    pocket->roots.clear();
    if (pocket->roots.capacity() > 1 << 16) pocket->roots.shrink_to_fit();
    spare_.splice(spare_.begin(), lent_, pocket);
}

bool Store::refill(Pocket& pocket, Kind kind) {
    // Room in the index is booked first, so that it can't fill however many threads race here.
    const size_t before = pocket.free[kind].size();
    const bool taken =
        squares_.fetch_add(Arena::kBlockUnits) + Arena::kBlockUnits <= index.room() &&
        arena.take_block(kind, pocket.free[kind]);
    const size_t count = pocket.free[kind].size() - before;
    squares_ -= Arena::kBlockUnits - count;

    const size_t bytes = count * bytes_of(kind);
    const size_t earlier = bytes_allocated_.fetch_add(bytes);
    const size_t tick = allowance_ / kTicksPerAllowance;
    if (earlier / tick != (earlier + bytes) / tick) ++clock_;
    return taken;
}

// Stacks, scratch space and pages of code come out of the budget too.
size_t Store::usable_budget() const {
    const size_t budget = budget_;
    return budget - std::min(budget / 16, 8 * kMegabyte);
}

size_t Store::blocks_beside(size_t index_bytes) const {
    const size_t bytes = allowance_ - std::min(index_bytes, allowance_ / 2);
    return std::min(bytes / Arena::kBlockCost, arena.max_blocks());
}

size_t Store::bytes_beside_arena() const {
    return allowance_ - std::min(allowance_, arena.blocks_resident() * Arena::kBlockCost);
}

// The size at which index and arena would fill together, with today's mix of nodes and leaves.
size_t Store::balanced_index_bytes() const {
    const double arena_bytes =
        double(arena.bytes_in_use()) * Arena::kBlockCost / Arena::kBlockBytes;
    const double index_bytes = double(squares_ + 1) * Index::kBytesPerSquare;
    const double share = index_bytes / (index_bytes + arena_bytes);
    return std::min(size_t(share * double(allowance_)), index.max_bytes());
}

bool Store::index_is_crowded() const {
    return squares_ + Arena::kBlockUnits + kMaxBatch + index.room() / 64 > index.room();
}

// Whether a share of the arena is free, and in any case enough for a whole batch. With less, a
// thread would collect again before it had made anything.
bool Store::has_room(Kind kind, double share) const {
    const size_t bytes = size_t(share * double(arena.blocks() * Arena::kBlockBytes));
    return !index_is_crowded() &&
           arena.bytes_free_for(kind) >= std::max(bytes, kMaxBatch * bytes_of(kind));
}

std::vector<Id> Store::gather_roots() {
    std::vector<Id> roots;
    for (const Pocket& pocket : lent_) {
        roots.insert(roots.end(), pocket.roots.begin(), pocket.roots.end());
    }
    std::lock_guard lock(handles_mutex_);
    for (Handle* handle = first_handle_; handle; handle = handle->next_) {
        roots.push_back(handle->square_.id);
    }
    return roots;
}

Chore Store::make_room(Kind kind, size_t call_bytes) {
    const size_t wanted =
        std::max({kMinAllowance, kAllowancePerLive * live_bytes_, kAllowancePerCall * call_bytes});
    allowance_ = std::min(std::max(allowance_, wanted), usable_budget());
    bool refused = false;
    // Each remedy is harsher than the one before: grow, drop some cached results, drop them all.
    for (const double keep_share : {1.0, kKeepShare, kKeepShare / 2, 0.0}) {
        if (keep_share < 1) {
            // An allowance that one large call raised comes down again by degrees.
            allowance_ = std::min(std::max(allowance_ / 4 * 3, wanted), usable_budget());
            co_await collect(keep_share);
        }
        // Live squares of one kind, scattered over the blocks, can leave none for the other.
        if (keep_share == 0 && !has_room(kind, kMinFreedShare)) {
            allowance_ = std::min(std::max(allowance_, 2 * bytes_resident()), usable_budget());
        }
        try {
            co_await grow(kind);
        } catch (const std::bad_alloc&) {
            refused = true;  // but collecting may let the call go on in the memory that it has
        }
        if (keep_share == 1 && has_room(kind, 0)) co_return;
        const size_t blocks = std::min(refused ? arena.blocks() : SIZE_MAX, blocks_allowed());
        const bool crowded =
            double(live_bytes_) > kMaxLiveShare * double(blocks * Arena::kBlockBytes);
        if (!crowded && has_room(kind, keep_share > 0 ? kMinFreedShare : 0)) co_return;
    }
    if (!refused && blocks_allowed() < arena.max_blocks()) throw OverBudget("budget");
    if (!refused && arena.max_blocks() * Arena::kBlockUnits > UINT32_MAX) throw OverBudget("ids");
    throw std::bad_alloc();
}

// The ids in pockets count as taken, but hold no squares.
void Store::empty_pockets() {
    for (std::list<Pocket>* pockets : {&lent_, &spare_}) {
        for (Pocket& pocket : *pockets) {
            for (std::vector<Id>& ids : pocket.free) {
                for (Id id : ids) arena.give_back(id);
                squares_ -= ids.size();
                ids.clear();
            }
        }
    }
}

Chore Store::grow(Kind kind) {
    if (index_is_crowded()) {
        const size_t grown = index.bytes() * (index.bytes() < 4 * kMegabyte ? 4 : 2);
        const size_t bytes = std::min({grown, balanced_index_bytes(), bytes_beside_arena()});
        if (bytes > index.bytes() + index.bytes() / 16) {
            empty_pockets();
            co_await index.rebuild(arena, bytes);
            arena.resize(std::min(arena.blocks(), blocks_allowed()));
        }
    }
    if (!has_room(kind, kMinFreedShare) && arena.blocks() < blocks_allowed()) {
        const size_t step = 6 * kMegabyte / Arena::kBlockBytes;  // whole huge pages
        const size_t blocks = (arena.blocks() * 3 / 2 / step + 1) * step;
        arena.resize(std::min(blocks, blocks_allowed()));
    }
}

Chore Store::collect(double keep_share) {
    const bool index_was_full = index_is_crowded();
    Collector collector(arena, clock());
    std::vector<Id> roots = gather_roots();
    empty_pockets();
    const size_t in_use = std::min(arena.bytes_in_use(), blocks_allowed() * Arena::kBlockBytes);
    co_await collector.mark(roots, size_t(keep_share * double(in_use)));
    live_bytes_ = collector.live_bytes();
    allowance_ = std::min(std::max(allowance_, kAllowancePerLive * live_bytes_), usable_budget());

    // The index is built anew in any case, so this is when it trades memory with the arena.
    const size_t share =
        std::min(balanced_index_bytes(), index_was_full ? SIZE_MAX : index.bytes());
    squares_ = arena.sweep(blocks_beside(share));
    ++collections_;
    const size_t needed = size_t(double(squares_) * Index::kBytesPerSquare) + sizeof(Bucket);
    const size_t bytes = std::min(share, std::max(index.bytes(), bytes_beside_arena()));
    co_await index.rebuild(arena, std::max(bytes, std::min(needed, index.bytes())));
}

Chore Store::collect_all() {
    allowance_ = std::min(kMinAllowance, usable_budget());
    co_await collect(0);
}

}  // namespace hashlife
