#include "store/mutator.hpp"

#include <type_traits>

#include "store/hash.hpp"

namespace hashlife {
namespace {

bool is_empty(const Quad& quad) { return quad.empty(); }
bool is_empty(const Leaf& leaf) { return leaf.occupied_columns() == 0; }

bool holds(Node* nodes, Id id, const Quad& quad) {
    return std::memcmp(&nodes[id].quad, &quad, sizeof quad) == 0;
}

bool holds(Node* nodes, Id id, const Leaf& leaf) {
    const Leaf& stored = *Arena::leaf_among(nodes, id);
    uint32_t difference = 0;
    for (int i = 0; i < kLeafSide; ++i) difference |= stored.words[i] ^ leaf.words[i];
    return difference == 0;
}

void construct(Node* nodes, Id id, const Quad& quad) { new (nodes + id) Node{quad, {}}; }
void construct(Node* nodes, Id id, const Leaf& leaf) {
    new (Arena::leaf_among(nodes, id)) Leaf(leaf);
}

void prefetch_stored(Node* nodes, Id id, const Quad&) { prefetch_whole(nodes[id]); }
void prefetch_stored(Node* nodes, Id id, const Leaf&) {
    prefetch_whole(*Arena::leaf_among(nodes, id));
}

}  // namespace

Mutator::Mutator(Call& call)
    : call(call),
      store(Store::instance()),
      nodes_(store.arena.nodes()),
      pocket_(store.lend_pocket()),
      allocated_at_start_(store.bytes_allocated()) {
    try {
        enter();
    } catch (...) {
        store.return_pocket(pocket_);
        throw;
    }
}

Mutator::~Mutator() {
    store.return_pocket(pocket_);
    leave();
}

void Mutator::enter() {
    store.world.enter(call);
    inside_ = true;
}

void Mutator::leave() {
    if (std::exchange(inside_, false)) store.world.leave();
}

void Mutator::poll() {
    until_poll_ = kSafepointsPerPoll;
    if (store.world.wants_threads_out() || call.hook_is_due()) outside([] {});
    call.rethrow_failure();
}

bool Mutator::run(Chore chore) {
    std::future<void> outcome = store.world.schedule(std::move(chore));
    outside([] {});
    if (!outcome.valid()) return false;
    outcome.get();
    return true;
}

void Mutator::reserve_ids(Kind kind, size_t count) {
    safepoint();
    while (pocket_->free[kind].size() < count) {
        if (!store.refill(*pocket_, kind)) {
            run(store.make_room(kind, store.bytes_allocated() - allocated_at_start_));
        }
    }
}

// Three passes, each of which prefetches what the next will read: hash, probe, compare.
template <class Key>
void Mutator::find_or_add_all(std::span<const Key> keys, Id* ids) {
    constexpr Kind kind = std::is_same_v<Key, Leaf> ? kLeaves : kNodes;
    reserve_ids(kind, keys.size());
    const Index::Table table = store.index.table();
    Node* const nodes = nodes_;
    std::vector<Id>& free = pocket_->free[kind];
    const Id* next_free = free.data() + free.size();

    struct Search {
        Bucket* home;
        uint32_t print, place;
    };

    // The first square with the key's print that `accept` takes, or else the key, newly added.
    const auto probe = [&](const Search& search, auto accept) -> Id {
        for (Bucket* bucket = search.home;;) {
            const Bucket::Prints seen = bucket->prints();
            for (uint64_t places = seen.matching(search.print); places; places &= places - 1) {
                const Id id = bucket->id_at(Bucket::first_place(places));
                if (accept(id)) return id;
            }
            if (seen.full()) {
                bucket = table.after(bucket);
            } else {
                construct(nodes, next_free[-1], keys[search.place]);
                if (bucket->try_add(seen, search.print, next_free[-1])) return *--next_free;
            }
        }
    };

    Members wanted;
    Search searches[kMaxBatch], *end = searches;
    wanted.choose(keys.size(), [&](size_t i) { return (ids[i] == kEmpty) & !is_empty(keys[i]); });
    wanted.for_each([&](size_t i) {
        const uint64_t hash = hash_of(keys[i]);
        prefetch(table.home(hash));
        *end++ = {table.home(hash), Bucket::print_of(hash, kind), uint32_t(i)};
    });
    for (const Search& search : std::span(searches, end)) {
        ids[search.place] = probe(search, [&](Id id) {
            prefetch_stored(nodes, id, keys[search.place]);
            return true;
        });
    }
    for (const Search& search : std::span(searches, end)) {
        const auto holds_key = [&](Id id) { return holds(nodes, id, keys[search.place]); };
        if (!holds_key(ids[search.place])) [[unlikely]] {
            ids[search.place] = probe(search, holds_key);
        }
    }
    free.resize(next_free - free.data());
}

void Mutator::join_all(std::span<const Quad> quads, Id* ids) { find_or_add_all(quads, ids); }

void Mutator::intern_all(std::span<const Leaf> leaves, Id* ids) { find_or_add_all(leaves, ids); }

Id Mutator::join(const Quad& quad) {
    if (quad.empty()) return kEmpty;
    Id id = kEmpty;
    join_all({&quad, 1}, &id);
    return pocket_->roots.emplace_back(id);
}

Id Mutator::intern(const Leaf& leaf) {
    Id id = kEmpty;
    intern_all({&leaf, 1}, &id);
    return pocket_->roots.emplace_back(id);
}

}  // namespace hashlife
