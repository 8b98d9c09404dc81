#include "store/collector.hpp"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

constexpr size_t kBlocksPerPiece = 512, kRootsPerPiece = 256;
// With this many roots, marking can be cut into short pieces for threads to share.
constexpr size_t kEnoughRoots = 1 << 14;
constexpr size_t kBucketsMarkedPerPiece = 1024;
constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

Collector::Collector(Arena& arena, const ResultTable& table, size_t index_bytes)
    : arena_(arena), table_(table) {
    for (const Kind kind : kKinds) {
        square_bytes_[kind] = arena.pool(kind).square_bytes() + index_bytes;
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
        if (!follows_results_ || !is_result(own)) continue;
        // While results are ranked by their height in the tree (see result_table.hpp), a leaf ranks
        // lowest. It is then not kept just because its node is.
        if (kind_of(result_of(own)) == kNodes || !table_.ranks_by_height()) visit(result_of(own));
    }
    return bytes;
}

Maintenance Collector::mark(std::vector<Id>& roots, size_t keep_bytes, size_t keep_reused_bytes) {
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
    if (live_bytes_ < keep_bytes) co_await mark_cached(keep_bytes, keep_reused_bytes);
}

Maintenance Collector::mark_roots(std::vector<Id>& roots) {
    // A single root can reach most of the store, and would be one long piece of work. So go down
    // breadth-first until there are many smaller roots.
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

// Marks the squares of the results in a few buckets of the table, for those results whose usage has
// its bit set in `usages`. Returns the bytes newly marked.
size_t Collector::mark_results(size_t first, size_t last, uint64_t usages, std::vector<Id>& stack) {
    ResultTable::Squares results[ResultTable::kMostListed];
    Id unmarked[5 * ResultTable::kMostListed], *end = unmarked;
    for (const auto& squares : std::span(results, table_.list(first, last, usages, results))) {
#pragma GCC unroll 5
        for (Id id : squares) *end = id, end += !is_marked(id);
    }
    for (Id id : std::span(unmarked, end)) {
        if (kind_of(id) == kNodes) prefetch(&arena_.node(id));
    }
    size_t bytes = 0;
    for (Id id : std::span(unmarked, end)) bytes += mark_tree(id, stack);
    return bytes;
}

// Marks cached results, the most useful first, until the room is full. Results share subtrees, so
// the bytes that a group of them will take are only known once it has been marked. Each round
// therefore takes as many groups as should fit, going by the bytes per result of the round before.
Maintenance Collector::mark_cached(size_t keep_bytes, size_t keep_reused_bytes) {
    follows_results_ = true;
    const auto results_of = table_.count_usages();
    std::vector<unsigned> usages;
    for (unsigned bits = 0; bits < Usage::kValues; ++bits) {
        if (Usage{bits}.is_result()) usages.push_back(bits);
    }
    const Ranks& ranks = kRanksAtTick[table_.now()];
    std::sort(usages.begin(), usages.end(),
              [&](unsigned a, unsigned b) { return ranks[a] < ranks[b]; });

    const auto limit_for = [&](unsigned usage) {
        return Usage{usage}.uses() > 0 ? keep_reused_bytes : keep_bytes;
    };
    double bytes_per_result = sizeof(Leaf);
    for (auto next = usages.begin(); next != usages.end();) {
        const size_t before = marked_bytes_, limit = limit_for(*next);
        const auto has_room = [&] { return marked_bytes_.load(kRelaxed) < limit; };
        if (!has_room()) break;
        const double affordable = double(limit - before) / bytes_per_result;
        uint64_t chosen = 0;
        double results = 0;
        do {
            chosen |= uint64_t(1) << *next;
            results += results_of[*next++];
        } while (next != usages.end() && limit_for(*next) == limit &&
                 results + results_of[*next] <= affordable);
        if (results == 0) continue;

        InPieces marking(table_.buckets(), kBucketsMarkedPerPiece, [&](size_t first, size_t last) {
            std::vector<Id> stack;
            for (size_t stop; first < last && has_room(); first = stop) {
                stop = std::min(first + ResultTable::kBucketsAtOnce, last);
                marked_bytes_ += mark_results(first, stop, chosen, stack);
            }
        });
        co_yield marking;
        bytes_per_result = double(marked_bytes_ - before + sizeof(Node)) / (results + 1);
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
            InPieces phase(pool.end(), kBlocksPerPiece, run, step.order);
            co_yield phase;
        }
        if (&step == kSteps) co_await renumbering;
    }
    for (const Kind kind : kKinds) free_the_rest(arena_.pool(kind));
}

void Collector::choose_ids(Pool& pool, size_t first, size_t last) {
    size_t next = next_number_[pool.kind], survivors = 0;
    for (size_t block = first; block < last; ++block) {
        const uint64_t pinned = pool.pinned[block], sliding = pool.marked[block] & ~pinned;
        std::atomic<Id>* const notes = pool.notes + block * 64;
        for (size_t bit = 0; bit < 64; ++bit) notes[bit].store(kDropped, kRelaxed);
        for_each_bit(pinned, [&](size_t bit) {
            notes[bit].store(id_of(pool.kind, block * 64 + bit), kRelaxed);
            survivors += block > 0;
        });
        for_each_bit(sliding, [&](size_t bit) {
            while (pool.pinned[next / 64] >> next % 64 & 1) ++next;
            notes[bit].store(id_of(pool.kind, next++), kRelaxed);
            ++survivors;
        });
    }
    next_number_[pool.kind] = next;
    survivors_[pool.kind] += survivors;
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
