#include "store/collector.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace hashlife {
namespace {

constexpr size_t kBlocksPerPiece = 32, kRootsPerPiece = 256;
constexpr size_t kEnoughRoots = 1 << 16;  // for threads to share, in pieces that are each quick
constexpr size_t kSampledBlocks = 256;
constexpr auto kRelaxed = std::memory_order_relaxed;

constexpr int kRanksPerDoubling = 16, kRanksPerLevel = 2, kRanks = 320;

const auto kLogarithms = [] {
    std::array<uint8_t, Usage::kMaxAge + 3> logarithms{};
    for (size_t i = 1; i < logarithms.size(); ++i) {
        logarithms[i] = uint8_t(kRanksPerDoubling * std::log2(i));
    }
    return logarithms;
}();

}  // namespace

// Lower ranks are kept first. A rank is the logarithm of (age + 2) / (uses + 1)^2, a little less
// for higher results. Over the suite in a quarter of its memory, going by age alone recomputed
// three times as much; weighing uses more or less, or preferring low results, was worse too.
int Collector::rank_of(Slot slot) const {
    const Usage usage(usage_of(slot));
    return kRanks / 2 + kLogarithms[usage.age(now_) + 2] - 2 * kLogarithms[usage.uses() + 1] -
           kRanksPerLevel * int(usage.height());
}

// Returns the bytes newly marked. It loops over a stack, as any thread may be asked to run it.
size_t Collector::mark_tree(Id root) {
    if (!arena_.mark(root)) return 0;
    if (arena_.kind_of(root) == kLeaves) return sizeof(Leaf);
    // At most three siblings wait at each level.
    static thread_local const auto waiting = std::make_unique_for_overwrite<Id[]>(4 * kMaxLevel);
    Id* const stack = waiting.get();
    size_t bytes = 0, depth = 0;
    for (stack[depth++] = root; depth > 0; bytes += sizeof(Node)) {
        for (Id child : arena_.node(stack[--depth]).quad.ids()) {
            if (!arena_.mark(child)) continue;
            if (arena_.kind_of(child) == kLeaves) {
                bytes += sizeof(Leaf);
            } else {
                prefetch_whole(arena_.node(child));
                stack[depth++] = child;
            }
        }
    }
    return bytes;
}

// A phase that visits every node. `visit` returns the bytes that it marked.
template <class Visit>
Phase Collector::over_nodes(Visit visit) {
    return in_pieces(
        arena_.blocks_touched(), kBlocksPerPiece, [=, this](size_t first, size_t last) {
            size_t bytes = 0;
            for (size_t block = first; block < last; ++block) {
                arena_.for_each(kNodes, block, [&](Id id) { bytes += visit(id, bytes); });
            }
            marked_bytes_ += bytes;
        });
}

Chore Collector::mark(std::vector<Id>& roots, size_t keep_bytes) {
    arena_.clear_marks();
    co_await mark_roots(roots);
    live_bytes_ = marked_bytes_;
    if (live_bytes_ < keep_bytes) co_await mark_results(keep_bytes);

    Phase forgetting = over_nodes([this](Id id, size_t) {
        if (!arena_.is_marked(id)) return 0;
        Node& node = arena_.node(id);
        const Slot slot = node.slot.load(kRelaxed);
        if (has_result(slot) && !arena_.is_marked(result_of(slot))) {
            node.slot.store({}, kRelaxed);
        } else if (has_result(slot)) {
            node.slot.store(
                make_slot(tag_of(slot), Usage(usage_of(slot)).kept_at(now_), result_of(slot)),
                kRelaxed);
        }
        return 0;
    });
    co_yield forgetting;
}

Chore Collector::mark_roots(std::vector<Id>& roots) {
    // One root can hold most of the store, so go breadth-first until there are many.
    size_t first = 0;
    for (; first < roots.size() && roots.size() - first < kEnoughRoots && first < 4 * kEnoughRoots;
         ++first) {
        const Id id = roots[first];
        if (!arena_.mark(id)) continue;
        const bool is_leaf = arena_.kind_of(id) == kLeaves;
        marked_bytes_ += is_leaf ? sizeof(Leaf) : sizeof(Node);
        if (is_leaf) continue;
        for (Id child : arena_.node(id).quad.ids()) {
            if (!arena_.is_marked(child)) roots.push_back(child);
        }
    }
    const std::span<const Id> rest = std::span(roots).subspan(first);
    Phase marking = in_pieces(rest.size(), kRootsPerPiece, [&](size_t from, size_t to) {
        size_t bytes = 0;
        for (Id id : rest.subspan(from, to - from)) bytes += mark_tree(id);
        marked_bytes_ += bytes;
    });
    co_yield marking;
}

// Results share subtrees, so what a rank costs to keep is only known by marking it. Each round
// takes the ranks that should fill most of the room left, going by what the last round cost.
Chore Collector::mark_results(size_t keep_bytes) {
    std::vector<double> results_of_rank(kRanks);
    const size_t stride = arena_.blocks_touched() / kSampledBlocks + 1;
    for (size_t block = 0; block < arena_.blocks_touched(); block += stride) {
        arena_.for_each(kNodes, block, [&](Id id) {
            const Slot slot = arena_.node(id).slot.load(kRelaxed);
            if (has_result(slot)) results_of_rank[rank_of(slot)] += double(stride);
        });
    }
    double bytes_per_result = 4 * sizeof(Leaf);
    for (int low = 0, high = 0; low < kRanks && marked_bytes_ < keep_bytes / 8 * 7; low = high) {
        const size_t before = marked_bytes_;
        const double affordable = double(keep_bytes - before) / bytes_per_result;
        double results = 0;
        while (high < kRanks && results < affordable) results += results_of_rank[high++];

        Phase marking = over_nodes([=, this](Id id, size_t marked_here) -> size_t {
            const Slot slot = arena_.node(id).slot.load(kRelaxed);
            if (!has_result(slot) || rank_of(slot) >= high) return 0;
            if (marked_bytes_.load(kRelaxed) + marked_here >= keep_bytes) return 0;
            return mark_tree(id) + mark_tree(result_of(slot));
        });
        co_yield marking;
        bytes_per_result =
            std::max<double>(sizeof(Node), double(marked_bytes_ - before) / (results + 1));
    }
}

}  // namespace hashlife
