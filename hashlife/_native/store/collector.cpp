#include "store/collector.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace hashlife {
namespace {

constexpr size_t kBlocksPerPiece = 128, kRootsPerPiece = 256;
constexpr size_t kEnoughRoots = 1 << 14;  // for threads to share, in pieces that are each quick
constexpr size_t kSampledBlocks = 256;
constexpr auto kRelaxed = std::memory_order_relaxed;

constexpr int kRanksPerDoubling = 16, kRanks = 1024;
int knob(const char* name, int usual) { return getenv(name) ? atoi(getenv(name)) : usual; }
const int kRanksPerCost = knob("KC", 8), kUseWeight = knob("KU", 8);

const auto kLogarithms = [] {
    std::array<uint8_t, Usage::kMaxAge + 3> logarithms{};
    for (size_t i = 1; i < logarithms.size(); ++i) {
        logarithms[i] = uint8_t(kRanksPerDoubling * std::log2(i));
    }
    return logarithms;
}();

}  // namespace

Collector::Collector(Arena& arena, ResultCache& cache, unsigned now, size_t index_bytes)
    : arena_(arena), cache_(cache), now_(now) {
    for (const Kind kind : kKinds) {
        square_bytes_[kind] = arena.pool(kind).block_bytes() / kBlockSize + index_bytes;
    }
}

// ---- Marking

// Lower ranks are kept first.
int Collector::rank_of(Id id) const {
    const Usage usage = arena_.usage(id).load(kRelaxed);
    return 800 + kLogarithms[usage.age(now_) + 2] - kUseWeight * kLogarithms[usage.uses() + 1] / 4 -
           kRanksPerCost * int(usage.cost());
}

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
        const Quad quad = arena_.node(stack.back()).quad;
        stack.pop_back();
        for (Id child : quad.ids()) visit(child);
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
    if (live_bytes_ < keep_bytes) co_await mark_useful(keep_bytes);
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

// Squares share subtrees, so what a rank costs to keep is only known by marking it. Each round
// takes the ranks that should fill most of the room left, going by what the last round cost.
Maintenance Collector::mark_useful(size_t keep_bytes) {
    std::vector<double> bytes_of_rank(kRanks);
    const size_t blocks = std::max(arena_.pool(kNodes).end(), arena_.pool(kLeaves).end());
    for (const Kind kind : kKinds) {
        const Pool& pool = arena_.pool(kind);
        const size_t stride = pool.end() / kSampledBlocks + 1;
        for (size_t block = 0; block < pool.end(); block += stride) {
            pool.for_each(block, block + 1, [&](Id id) {
                if (!is_marked(id))
                    bytes_of_rank[rank_of(id)] += double(stride * square_bytes_[kind]);
            });
        }
    }
    double overhead = 3;  // the bytes that are marked, for each byte that is chosen
    for (int below = 0; below < kRanks && marked_bytes_ < keep_bytes - keep_bytes / 16;) {
        const size_t before = marked_bytes_;
        double chosen = 0;
        while (below < kRanks && chosen * overhead < double(keep_bytes - before)) {
            chosen += bytes_of_rank[below++];
        }
        InPieces marking(blocks, kBlocksPerPiece, [&](size_t first, size_t last) {
            std::vector<Id> stack;
            for (size_t block = first; block < last && marked_bytes_ < keep_bytes; ++block) {
                size_t bytes = 0;
                for (const Kind kind : kKinds) {
                    const Pool& pool = arena_.pool(kind);
                    if (block >= pool.end()) continue;
                    for_each_bit(pool.taken[block] & ~pool.marked[block], [&](size_t bit) {
                        const Id id = id_of(kind, block * 64 + bit);
                        if (rank_of(id) < below) bytes += mark_tree(id, stack);
                    });
                }
                marked_bytes_ += bytes;
            }
        });
        co_yield marking;
        overhead = std::max(1.0, double(marked_bytes_ - before) / (chosen + 1));
    }
}

// ---- Compacting

Maintenance Collector::compact() {
    struct Step {
        void (Collector::*run)(Pool&, size_t, size_t);
        Phase::Order order;
    };
    static constexpr Step kSteps[] = {{&Collector::choose_ids, Phase::kOneByOne},
                                      {&Collector::renumber, Phase::kAnyOrder},
                                      {&Collector::slide, Phase::kOneByOne},
                                      {&Collector::free_the_rest, Phase::kAnyOrder}};
    for (const Step& step : kSteps) {
        for (const Kind kind : kKinds) {
            Pool& pool = arena_.pool(kind);
            const auto run = [&](size_t first, size_t last) {
                (this->*step.run)(pool, first, last);
            };
            InPieces phase(pool.end(), 4 * kBlocksPerPiece, run, step.order);
            co_yield phase;
        }
    }
    for (const Kind kind : kKinds) arena_.pool(kind).restart();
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
            arena_.usage(id).store(arena_.usage(id).load(kRelaxed).kept_at(now_), kRelaxed);
            if (pool.kind == kLeaves) return;
            cache_.renumber(id);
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
            copy(arena_.usage(to), arena_.usage(from));
            if (pool.kind == kLeaves) return copy(arena_.leaf(to), arena_.leaf(from));
            copy(arena_.node(to), arena_.node(from));
            copy(arena_.slots(to), arena_.slots(from));
        });
    }
}

void Collector::free_the_rest(Pool& pool, size_t first, size_t last) {
    const size_t filled = next_number_[pool.kind];
    for (size_t block = first; block < last; ++block) {
        uint64_t taken = block < filled / 64 ? ~uint64_t(0) : pool.pinned[block];
        if (block == filled / 64) taken |= (uint64_t(1) << filled % 64) - 1;
        const uint64_t freed = std::exchange(pool.taken[block], taken) & ~taken;
        if (pool.kind == kLeaves) continue;
        for_each_bit(freed, [&](size_t bit) { cache_.forget(Id(block * 64 + bit)); });
    }
}

}  // namespace hashlife
