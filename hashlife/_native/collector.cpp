#include "collector.hpp"

#include <algorithm>
#include <memory>

namespace hashlife {
namespace {

constexpr size_t kBlocksPerPiece = 32, kRootsPerPiece = 256;
constexpr size_t kEnoughRoots = 1 << 16;  // for threads to share, in pieces that are each quick
constexpr size_t kSampledBlocks = 256;
constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

// Lower ranks are kept first.
int Collector::rank_of(const Node& node) const {
    const int age = uint16_t(now_ - node.last_used.load(kRelaxed));
    return std::min(age / std::min(node.level - kLeafLevel, 8), kRanks - 1);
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
                prefetch(&arena_.node(child));
                stack[depth++] = child;
            }
        }
    }
    return bytes;
}

// A phase that visits every node. `visit` returns the bytes that it marked.
template <class Visit>
Phase Collector::over_nodes(Visit visit) {
    return in_pieces(arena_.blocks_touched(), kBlocksPerPiece, [=, this](size_t first, size_t last) {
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
        if (has_result(slot) && !(arena_.is_marked(result_of(slot)) && arena_.is_marked(tag_of(slot)))) {
            node.slot.store({}, kRelaxed);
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
            const Node& node = arena_.node(id);
            if (has_result(node.slot.load(kRelaxed)))
                results_of_rank[rank_of(node)] += double(stride);
        });
    }
    double bytes_per_result = 4 * sizeof(Leaf);
    for (int low = 0, high = 0; low < kRanks && marked_bytes_ < keep_bytes / 8 * 7; low = high) {
        const size_t before = marked_bytes_;
        const double affordable = double(keep_bytes - before) / bytes_per_result;
        double results = 0;
        while (high < kRanks && results < affordable) results += results_of_rank[high++];

        Phase marking = over_nodes([=, this](Id id, size_t marked_here) -> size_t {
            const Node& node = arena_.node(id);
            const Slot slot = node.slot.load(kRelaxed);
            const int rank = rank_of(node);
            if (rank < low || rank >= high || !has_result(slot)) return 0;
            if (marked_bytes_.load(kRelaxed) + marked_here >= keep_bytes) return 0;
            return mark_tree(id) + mark_tree(result_of(slot)) + mark_tree(tag_of(slot));
        });
        co_yield marking;
        bytes_per_result =
            std::max<double>(sizeof(Node), double(marked_bytes_ - before) / (results + 1));
    }
}

}  // namespace hashlife
