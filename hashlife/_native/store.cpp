#include "store.hpp"

#include <algorithm>

#include "collector.hpp"

namespace hashlife {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kFirstIndexBytes = 128 << 10;

// Far below the budget, a long series of small calls still has its garbage collected. The allowance
// is this minimum, or a multiple of what is live or of what one call needs, whichever is most.
constexpr size_t kMinAllowance = 48 * kMegabyte, kAllowancePerLive = 4, kAllowancePerCall = 8;

constexpr double kKeepShare = 0.5;     // of the arena, at a collection
constexpr double kMaxLiveShare = 0.9;  // past this, collections would free too little to go on
constexpr size_t kTicksPerAllowance = 128;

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

Store::Store() : index(kFirstIndexBytes, arena.max_blocks() * Arena::kBlockBytes / 4), budget_(SIZE_MAX), allowance_(kMinAllowance) {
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
    const size_t bytes = arena.blocks_resident() * Arena::kBlockCost + index.bytes();
    return {squares_, bytes, cache_hits, cache_misses, collections_};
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

    const size_t bytes = count * (kind == kLeaves ? sizeof(Leaf) : sizeof(Node));
    const size_t earlier = bytes_allocated_.fetch_add(bytes),
                 tick = allowance_ / kTicksPerAllowance;
    if (earlier / tick != (earlier + bytes) / tick) ++clock_;
    return taken;
}

// Stacks, scratch space and pages of code come out of the budget too.
size_t Store::usable_budget() const {
    const size_t budget = budget_;
    return budget - std::min(budget / 16, 8 * kMegabyte);
}

size_t Store::blocks_allowed() const {
    const size_t index_bytes = std::min(index.bytes(), allowance_ / 2);
    return std::min((allowance_ - index_bytes) / Arena::kBlockCost, arena.max_blocks());
}

bool Store::has_room(Kind kind) const {
    return squares_ + Arena::kBlockUnits <= index.room() && arena.has_block_for(kind);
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
    for (const double keep_share : {1.0, kKeepShare, 0.0}) {
        if (keep_share < 1) {
            // An allowance that one large call raised comes down again by degrees.
            allowance_ = std::min(std::max(allowance_ / 4 * 3, wanted), usable_budget());
            co_await collect(keep_share);
        }
        try {
            co_await grow(kind);
        } catch (const std::bad_alloc&) {
            refused = true;  // but collecting may let the call go on in the memory that it has
        }
        const size_t room = std::min(refused ? arena.blocks() : SIZE_MAX, blocks_allowed());
        const bool crowded =
            keep_share < 1 && live_bytes_ > kMaxLiveShare * room * Arena::kBlockBytes;
        if (has_room(kind) && !crowded) co_return;
    }
    if (refused || blocks_allowed() == arena.max_blocks()) throw std::bad_alloc();
    throw OverBudget("the squares in use don't fit the budget");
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
    if (squares_ + Arena::kBlockUnits > index.room()) {
        // Up to the size at which index and arena would fill the allowance together.
        const double arena_bytes = double(arena.blocks_resident() * Arena::kBlockCost);
        const double bytes_per_square = arena_bytes / double(squares_) + Index::kBytesPerSquare;
        const double balanced = double(allowance_) / bytes_per_square * Index::kBytesPerSquare;
        const double spare = double(allowance_) - arena_bytes;
        const size_t grown = index.bytes() * (index.bytes() < 4 * kMegabyte ? 4 : 2);
        const size_t bytes = std::min({grown, size_t(std::clamp(spare, 0.0, balanced)), index.max_bytes()});
        if (bytes > index.bytes() + index.bytes() / 16) {
            empty_pockets();
            co_await index.rebuild(arena, bytes);
            arena.resize(std::min(arena.blocks(), blocks_allowed()));
        }
    }
    if (!arena.has_block_for(kind) && arena.blocks() < blocks_allowed()) {
        const size_t huge_page = 2 * kMegabyte / Arena::kBlockBytes;
        const size_t blocks = (arena.blocks() * 3 / 2 / huge_page + 1) * huge_page;
        arena.resize(std::min(blocks, blocks_allowed()));
    }
}

Chore Store::collect(double keep_share) {
    Collector collector(arena, clock());
    std::vector<Id> roots = gather_roots();
    empty_pockets();
    const double arena_bytes =
        double(std::min(arena.blocks_resident(), blocks_allowed())) * Arena::kBlockBytes;
    co_await collector.mark(roots, size_t(keep_share * arena_bytes));
    live_bytes_ = collector.live_bytes();
    allowance_ = std::min(std::max(allowance_, kAllowancePerLive * live_bytes_), usable_budget());
    squares_ = arena.sweep(blocks_allowed());
    ++collections_;

    // An index that was sized for a larger allowance shrinks to its share of this one.
    const double share = Index::kBytesPerSquare / (Index::kBytesPerSquare + sizeof(Node));
    const double most = std::max(share * double(allowance_), double(squares_) * Index::kBytesPerSquare);
    co_await index.rebuild(arena, std::min(index.bytes(), size_t(most)));
}

Chore Store::collect_all() {
    allowance_ = std::min(kMinAllowance, usable_budget());
    co_await collect(0);
}

}  // namespace hashlife
