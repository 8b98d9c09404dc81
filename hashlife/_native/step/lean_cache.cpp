#include "step/lean_cache.hpp"

namespace hashlife {
namespace {

void note_use(std::atomic<Usage>& stored, Tick now) {
    const Usage usage = stored.load(std::memory_order_relaxed);
    if (usage.last_used != now) stored.store(usage.used_at(now), std::memory_order_relaxed);
}

}  // namespace

// None of these is inlined, which keeps the frames of the recursion small.
[[gnu::noinline]] ResultCache::Missing look_up_in_nodes(Mutator& mutator,
                                                        const ResultCache::Lookup& lookup,
                                                        uint64_t wanted) {
    Store& store = mutator.store;
    Quad windows[64];
    Id nodes[64];
    size_t count = 0;
    for_each_bit(wanted, [&](size_t i) { windows[count++] = lookup.windows[i]; });
    mutator.join_all({windows, count}, nodes);
    // At the safepoint, the nodes may have been given to another rule.
    if (lookup.key != store.cache.main_key()) return {.waiting = wanted};

    for (Id node : std::span(nodes, count)) prefetch(&store.arena.usage(node));
    ResultCache::Missing missing;
    const Tick now = store.now();
    const Id* next = nodes;
    for_each_bit(wanted, [&](size_t i) {
        const Id node = *next++;
        std::atomic<Cached>& own = mutator.node(node).result;
        Cached cached = own.load(std::memory_order_acquire);
        if (is_result(cached)) {
            lookup.results[i] = result_of(cached);
            note_use(store.arena.usage(node), now);
        } else if (cached != lookup.claim && own.compare_exchange_strong(cached, lookup.claim)) {
            missing.claimed |= uint64_t(1) << i, ++missing.claims;
        } else {
            missing.waiting |= uint64_t(1) << i;
        }
    });
    return missing;
}

[[gnu::noinline]] void publish_in_nodes(Mutator& mutator, Id key, int level,
                                        std::span<const Quad> windows, const Id* results) {
    Store& store = mutator.store;
    Id nodes[kMaxBatch];
    mutator.join_all(windows, nodes);
    if (key != store.cache.main_key()) return;
    const Usage usage = Usage::fresh(level, store.now());
    for (Id node : std::span(nodes, windows.size())) {
        store.arena.usage(node).store(usage, std::memory_order_relaxed);
        mutator.node(node).result.store(cached_result(*results++), std::memory_order_release);
    }
}

[[gnu::noinline]] void note_uses_of_quarters(Mutator& mutator, std::span<const Quad> windows) {
    const Tick now = mutator.store.now();
    for (const Quad& window : windows) {
        for (Id quarter : window.ids()) note_use(mutator.store.arena.usage(quarter), now);
    }
}

}  // namespace hashlife
