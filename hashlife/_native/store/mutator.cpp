#include "store/mutator.hpp"

#include <type_traits>

#include "store/hash.hpp"

namespace hashlife {
namespace {

bool is_empty(const Quad& quad) { return quad.empty(); }
bool is_empty(const Leaf& leaf) { return leaf.occupied_columns() == 0; }

bool equal(const Node& node, const Quad& quad) {
    return std::memcmp(&node.quad, &quad, sizeof quad) == 0;
}

bool equal(const Leaf& stored, const Leaf& leaf) {
    uint32_t difference = 0;
    for (int i = 0; i < kLeafSide; ++i) difference |= stored.words[i] ^ leaf.words[i];
    return difference == 0;
}

void construct(Node& node, const Quad& quad) { new (&node) Node{quad, {}}; }
void construct(Leaf& stored, const Leaf& leaf) { stored = leaf; }

}  // namespace

Mutator::Mutator(Call& call)
    : call(call),
      store(Store::instance()),
      nodes_(&store.arena.node(kEmpty)),
      leaves_(&store.arena.leaf(kEmpty)),
      thread_cache_(store.lend_thread_cache()),
      roots_(thread_cache_->roots),
      allocated_at_start_(store.bytes_allocated()) {
    try {
        enter();
    } catch (...) {
        store.return_thread_cache(thread_cache_);
        throw;
    }
}

Mutator::~Mutator() {
    store.return_thread_cache(thread_cache_);
    leave();
}

void Mutator::enter() {
    store.safepoints.enter(call);
    inside_ = true;
}

void Mutator::leave() {
    if (std::exchange(inside_, false)) store.safepoints.leave();
}

void Mutator::poll() {
    until_poll_ = kSafepointsPerPoll;
    if (store.safepoints.wants_threads_out() || call.hook_is_due()) outside([] {});
    call.rethrow_failure();
}

bool Mutator::run(Maintenance maintenance) {
    const auto failure = store.safepoints.schedule(std::move(maintenance));
    outside([] {});
    if (failure && *failure) std::rethrow_exception(*failure);
    return failure != nullptr;
}

// This makes three passes over the keys, and each prefetches what the next will read. The first
// hashes them, the second finds a square with the same fingerprint or adds one, and the third
// checks that the square found really is the key.
template <class Key>
void Mutator::find_or_add_all(std::span<const Key> keys, Id* ids) {
    constexpr Kind kind = std::is_same_v<Key, Leaf> ? kLeaves : kNodes;
    FreeIds& free = thread_cache_->free[kind];
    safepoint();
    while (free.size() < keys.size()) {
        if (!store.refill(*thread_cache_, kind)) make_room(kind);
    }
    const Index::Table table = store.index.table();
    const auto stored = [nodes = nodes_, leaves = leaves_](Id id) -> auto& {
        if constexpr (kind == kNodes) {
            return (void)leaves, nodes[id];
        } else {
            return (void)nodes, leaves[number_of(id)];
        }
    };

    struct Search {
        Bucket* home;
        uint32_t fingerprint, place;
    };

    // Returns the first square that has the key's fingerprint and that `accept` agrees to. If there
    // is none, it adds the key as a new square.
    const auto probe = [&](const Search& search, auto accept) -> Id {
        for (Bucket* bucket = search.home;;) {
            const Bucket::Fingerprints seen = bucket->fingerprints();
            for (uint64_t places = seen.matching(search.fingerprint); places;
                 places &= places - 1) {
                const Id id = bucket->id_at(Bucket::first_place(places));
                if (accept(id)) return id;
            }
            if (seen.full()) {
                bucket = table.after(bucket);
                continue;
            }
            const Id id = *free.next;
            construct(stored(id), keys[search.place]);
            if (bucket->try_add(seen, search.fingerprint, id)) return *free.next++;
        }
    };

    Search searches[kMaxBatch], *end = searches;
    for (size_t i = 0; i < keys.size(); ++i) {
        const uint64_t hash = hash_of(keys[i]);
        prefetch(table.home(hash));
        *end = {table.home(hash), Bucket::fingerprint_of(hash, kind), uint32_t(i)};
        end += !is_empty(keys[i]);
        ids[i] = kEmpty;
    }
    for (const Search& search : std::span(searches, end)) {
        ids[search.place] = probe(search, [&](Id id) {
            prefetch_whole(stored(id));
            return true;
        });
    }
    for (const Search& search : std::span(searches, end)) {
        const auto holds_key = [&](Id id) { return equal(stored(id), keys[search.place]); };
        if (!holds_key(ids[search.place])) [[unlikely]] {
            ids[search.place] = probe(search, holds_key);
        }
    }
}

void Mutator::join_all(std::span<const Quad> quads, Id* ids) { find_or_add_all(quads, ids); }

void Mutator::intern_all(std::span<const Leaf> leaves, Id* ids) { find_or_add_all(leaves, ids); }

Id Mutator::join(const Quad& quad) {
    if (quad.empty()) return kEmpty;
    Id id;
    join_all({&quad, 1}, &id);
    return *root(id);
}

Id Mutator::intern(const Leaf& leaf) {
    Id id;
    intern_all({&leaf, 1}, &id);
    return *root(id);
}

}  // namespace hashlife
