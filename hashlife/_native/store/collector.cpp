#include "store/collector.hpp"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

constexpr size_t kBlocksPerPiece = 128, kRootsPerPiece = 256;
constexpr size_t kEnoughRoots = 1 << 14;  // for threads to share, in pieces that are each quick
constexpr size_t kBucketsPerPiece = 1024, kSampledBlocks = 256;
constexpr auto kRelaxed = std::memory_order_relaxed;

constexpr unsigned kSlotWorth = 1;  // as much as a new entry of the table

}  // namespace

Collector::Collector(Arena& arena, const ResultCache& cache, size_t index_bytes, bool lean,
                     Tick now)
    : arena_(arena), cache_(cache), lean_(lean), now_(now) {
    for (const Kind kind : kKinds) {
        square_bytes_[kind] = arena.pool(kind).bare_square_bytes() + index_bytes;
    }
}

// ---- Marking

bool Collector::is_marked(Id id) const {
    return arena_.pool(kind_of(id)).marked[number_of(id) / 64].load(kRelaxed) >> id % 64 & 1;
}

// True for the one thread that was first to mark it.
bool Collector::try_mark(Id id) {
    const uint64_t bit = uint64_t(1) << id % 64;
    std::atomic<uint64_t>& word = arena_.pool(kind_of(id)).marked[number_of(id) / 64];
    return !(word.load(kRelaxed) & bit) && !(word.fetch_or(bit, kRelaxed) & bit);
}

// Returns the bytes newly marked. It does not recurse, as a thread with a small stack may run it.
size_t Collector::mark_tree(Id root, std::vector<Id>& stack) {
    size_t bytes = 0;
    const auto visit = [&](Id id) {
        if (!try_mark(id)) return;
        bytes += square_bytes_[kind_of(id)];
        if (kind_of(id) == kLeaves) return;
        prefetch(&arena_.node(id));
        stack.push_back(id);
    };
    for (visit(root); !stack.empty();) {
        const Node& node = arena_.node(stack.back());
        stack.pop_back();
        for (Id child : node.quad.ids()) visit(child);
        const Cached own = node.result.load(kRelaxed);
        if (follows_results_ && is_result(own)) visit(result_of(own));
    }
    return bytes;
}

Maintenance Collector::mark(std::vector<Id>& roots, size_t keep_bytes) {
    for (const Kind kind : kKinds) {
        Pool& pool = arena_.pool(kind);
        for (size_t block = 0, end = pool.end(); block < end; ++block) {
            pool.marked[block].store(block == 0 ? ~uint64_t(0) : 0, kRelaxed);
        }
    }
    co_await mark_roots(roots);
    live_bytes_ = marked_bytes_;
    for (const Kind kind : kKinds) {
        Pool& pool = arena_.pool(kind);
        std::copy_n(pool.marked, pool.end(), pool.pinned);
    }
    if (live_bytes_ < keep_bytes) co_await mark_cached(keep_bytes);
}

Maintenance Collector::mark_roots(std::vector<Id>& roots) {
    // One root can hold most of the store, so go breadth-first until there are many.
    size_t first = 0;
    for (; first < roots.size() && roots.size() - first < kEnoughRoots && first < 4 * kEnoughRoots;
         ++first) {
        const Id id = roots[first];
        if (!try_mark(id)) continue;
        marked_bytes_ += square_bytes_[kind_of(id)];
        if (kind_of(id) == kLeaves) continue;
        for (Id child : arena_.node(id).quad.ids()) {
            if (!is_marked(child)) roots.push_back(child);
        }
    }
    InPieces marking(roots.size() - first, kRootsPerPiece, [&](size_t from, size_t to) {
        std::vector<Id> stack;
        size_t bytes = 0;
        for (size_t i = from; i < to; ++i) bytes += mark_tree(roots[first + i], stack);
        marked_bytes_ += bytes;
    });
    co_yield marking;
}

size_t Collector::mark_entry(const OverflowTable::Entry& entry, std::vector<Id>& stack) {
    const auto& [window, key] = entry.question;
    if (!is_result(entry.cached) || (lean_ && key == cache_.main_key())) return 0;
    size_t bytes = 0;
    for (Id id : {window.nw, window.ne, window.sw, window.se, key, result_of(entry.cached)}) {
        if (!is_marked(id)) bytes += mark_tree(id, stack);
    }
    return bytes;
}

Maintenance Collector::mark_cached(size_t keep_bytes) {
    // Unless each is ranked, a node that is kept for the cache keeps its own result.
    follows_results_ = !lean_;
    if (lean_) {
        co_await mark_entries((live_bytes_ + keep_bytes) / 2);
        co_await mark_own_results(keep_bytes);
    }
    co_await mark_entries(keep_bytes);
}

// Results share subtrees, so what a rank costs to keep is only known by marking it. Each round
// takes the ranks that should fill most of the room left, going by what the last round cost.
Maintenance Collector::mark_own_results(size_t keep_bytes) {
    const Pool& nodes = arena_.pool(kNodes);
    const auto rank_of = [&](Id id) { return arena_.usage(id).load(kRelaxed).rank(now_); };
    std::vector<double> results_of_rank(Usage::kRanks);
    const size_t end = nodes.end(), stride = end / kSampledBlocks + 1;
    for (size_t block = 0; block < end; block += stride) {
        nodes.for_each(block, block + 1, [&](Id id) {
            if (is_result(arena_.node(id).result.load(kRelaxed)))
                results_of_rank[rank_of(id)] += double(stride);
        });
    }
    double bytes_per_result = 2 * sizeof(Leaf);
    for (int low = 0, high = 0; low < Usage::kRanks && marked_bytes_ < keep_bytes / 8 * 7;
         low = high) {
        const size_t before = marked_bytes_;
        const double affordable = double(keep_bytes - before) / bytes_per_result;
        double results = 0;
        while (high < Usage::kRanks && results < affordable) results += results_of_rank[high++];

        // Of one rank, the youngest go first.
        InPieces marking(end, kBlocksPerPiece / 4, [&](size_t first, size_t last) {
            std::vector<Id> stack;
            for (size_t block = end - first;
                 block-- > end - last && marked_bytes_.load(kRelaxed) < keep_bytes;) {
                size_t bytes = 0;
                nodes.for_each(block, block + 1, [&](Id id) {
                    if (unsigned(rank_of(id) - low) >= unsigned(high - low)) return;
                    const Cached own = arena_.node(id).result.load(kRelaxed);
                    if (is_result(own))
                        bytes += mark_tree(id, stack) + mark_tree(result_of(own), stack);
                });
                marked_bytes_ += bytes;
            }
        });
        co_yield marking;
        bytes_per_result =
            std::max<double>(sizeof(Node), double(marked_bytes_ - before) / (results + 1));
    }
}

Maintenance Collector::mark_entries(size_t keep_bytes) {
    const auto has_room = [&] { return marked_bytes_.load(kRelaxed) < keep_bytes; };
    const Pool& nodes = arena_.pool(kNodes);
    for (unsigned worth = OverflowTable::kMaxWorth + 1; worth-- > 0 && has_room();) {
        // The slots' results are all recent, and the youngest go first.
        const size_t end = nodes.end(),
                     slotted = end - std::min(end, cache_.first_block_with_slots());
        InPieces from_slots(slotted, kBlocksPerPiece / 4, [&](size_t first, size_t last) {
            std::vector<Id> stack;
            for (size_t block = end - first; block-- > end - last && has_room();) {
                size_t bytes = 0;
                nodes.for_each(block, block + 1, [&](Id node) {
                    OverflowTable::Entry entries[4];
                    for (int i = cache_.slot_entries(node, entries); i-- > 0;)
                        bytes += mark_entry(entries[i], stack);
                });
                marked_bytes_ += bytes;
            }
        });
        if (worth == kSlotWorth && !lean_) co_yield from_slots;
        InPieces from_table(
            cache_.table.buckets(), kBucketsPerPiece, [&](size_t first, size_t last) {
                std::vector<Id> stack;
                for (; first < last && has_room(); first += 32) {
                    size_t bytes = 0;
                    cache_.table.for_each(
                        first, std::min(first + 32, last), worth,
                        [&](const auto& entry) { bytes += mark_entry(entry, stack); });
                    marked_bytes_ += bytes;
                }
            });
        co_yield from_table;
    }
}

// ---- Compacting

Maintenance Collector::compact(Maintenance renumbering) {
    struct Step {
        void (Collector::*run)(Pool&, size_t, size_t);
        Phase::Order order;
    };
    static constexpr Step kSteps[] = {{&Collector::choose_ids, Phase::kOneByOne},
                                      {&Collector::renumber, Phase::kAnyOrder},
                                      {&Collector::slide, Phase::kOneByOne}};
    for (const Step& step : kSteps) {
        for (const Kind kind : kKinds) {
            Pool& pool = arena_.pool(kind);
            const auto run = [&](size_t first, size_t last) {
                (this->*step.run)(pool, first, last);
            };
            InPieces phase(pool.end(), 4 * kBlocksPerPiece, run, step.order);
            co_yield phase;
        }
        if (&step == kSteps) co_await renumbering;
    }
    for (const Kind kind : kKinds) free_the_rest(arena_.pool(kind));
}

void Collector::choose_ids(Pool& pool, size_t first, size_t last) {
    size_t next = next_number_[pool.kind], survivors = 0, live = 0;
    for (size_t block = first; block < last; ++block) {
        const uint64_t pinned = pool.pinned[block], sliding = pool.marked[block] & ~pinned;
        std::atomic<Id>* const notes = pool.notes + block * 64;
        for (size_t bit = 0; bit < 64; ++bit) notes[bit].store(kDropped, kRelaxed);
        for_each_bit(pinned, [&](size_t bit) {
            notes[bit].store(id_of(pool.kind, block * 64 + bit), kRelaxed);
            survivors += block > 0, live += block > 0;
        });
        for_each_bit(sliding, [&](size_t bit) {
            while (pool.pinned[next / 64] >> next % 64 & 1) ++next;
            notes[bit].store(id_of(pool.kind, next++), kRelaxed);
            ++survivors;
        });
    }
    next_number_[pool.kind] = next;
    survivors_[pool.kind] += survivors, live_[pool.kind] += live;
}

void Collector::renumber(Pool& pool, size_t first, size_t last) {
    for (size_t block = std::max<size_t>(first, 1); block < last; ++block) {
        for_each_bit(pool.marked[block], [&](size_t bit) {
            const Id id = id_of(pool.kind, block * 64 + bit);
            if (pool.kind == kLeaves) return;
            std::atomic<Cached>& own = arena_.node(id).result;
            const Cached cached = own.load(kRelaxed);
            const Id result =
                is_result(cached) ? arena_.note(result_of(cached)).load(kRelaxed) : kDropped;
            own.store(result == kDropped ? Cached::nothing : cached_result(result), kRelaxed);
            if (lean_)
                arena_.usage(id).store(arena_.usage(id).load(kRelaxed).kept_at(now_), kRelaxed);
            // A pinned node's quarters are pinned too, and Python may be reading them.
            if (pool.pinned[block] >> bit & 1) return;
            Quad& quad = arena_.node(id).quad;
            for (Id* child : {&quad.nw, &quad.ne, &quad.sw, &quad.se}) {
                *child = arena_.note(*child).load(kRelaxed);
            }
        });
    }
}

void Collector::slide(Pool& pool, size_t first, size_t last) {
    const auto copy = [](auto& to, const auto& from) {
        std::memcpy(static_cast<void*>(&to), &from, sizeof from);
    };
    for (size_t block = first; block < last; ++block) {
        for_each_bit(pool.marked[block] & ~pool.pinned[block], [&](size_t bit) {
            const Id from = id_of(pool.kind, block * 64 + bit),
                     to = arena_.note(from).load(kRelaxed);
            if (to == from) return;
            if (pool.kind == kLeaves) return copy(arena_.leaf(to), arena_.leaf(from));
            copy(arena_.node(to), arena_.node(from));
            if (lean_) copy(arena_.usage(to), arena_.usage(from));
        });
    }
}

void Collector::free_the_rest(Pool& pool) {
    const size_t filled = next_number_[pool.kind];
    for (size_t block = 0, end = pool.end(); block < end; ++block) {
        pool.taken[block] = block < filled / 64 ? ~uint64_t(0) : pool.pinned[block];
        if (block == filled / 64) pool.taken[block] |= (uint64_t(1) << filled % 64) - 1;
    }
    pool.restart();
}

}  // namespace hashlife
