// A node's population is cached if it fits 31 bits. The few nodes above those are summed afresh,
// level by level, so that only two levels of long numbers are held at a time.
#include "tree/population.hpp"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

constexpr uint32_t kLarge = ~0u >> 1;

// Adds bits in parallel within words, which vectorises even where there is no popcount instruction.
uint32_t leaf_population(const Leaf& leaf) {
    uint32_t byte_sums = 0, total = 0;
    for (int half = 0; half < kLeafSide; half += 16, byte_sums = 0) {
        for (uint32_t word : std::span(leaf.words + half, 16)) {
            word -= word >> 1 & 0x55555555;
            word = (word & 0x33333333) + (word >> 2 & 0x33333333);
            byte_sums += (word + (word >> 4)) & 0x0f0f0f0f;
        }
        total += ((byte_sums & 0x00ff00ff) + (byte_sums >> 8 & 0x00ff00ff)) * 0x00010001 >> 16;
    }
    return total;
}

uint32_t small_population(Mutator& mutator, Id id, int level) {
    if (id == kEmpty) return 0;
    if (level == kLeafLevel) return leaf_population(mutator.leaf(id));
    std::atomic<Id>& note = mutator.store.arena.note(id);
    if (const Id noted = note.load(std::memory_order_relaxed); noted && noted % 2 == 0) {
        return noted / 2;
    }
    mutator.safepoint();
    for (Id child : mutator.quad(id).ids()) prefetch_whole(mutator.node(child));
    uint64_t sum = 0;
    for (Id child : mutator.quad(id).ids()) sum += small_population(mutator, child, level - 1);
    const auto population = uint32_t(std::min<uint64_t>(sum, kLarge));
    note.store(2 * population, std::memory_order_relaxed);
    return population;
}

void add_to(std::span<uint64_t> sum, std::span<const uint64_t> term) {
    unsigned __int128 carry = 0;
    for (size_t limb = 0; limb < sum.size() && (limb < term.size() || carry);
         ++limb, carry >>= 64) {
        carry += static_cast<unsigned __int128>(sum[limb]) + (limb < term.size() ? term[limb] : 0);
        sum[limb] = uint64_t(carry);
    }
}

// The large nodes of one level, sorted, and their populations.
struct Layer {
    std::vector<Id> nodes;
    Counts counts{1, {}};

    void add_population(Mutator& mutator, Id id, int level, std::span<uint64_t> sum) const {
        const uint64_t small = small_population(mutator, id, level);
        if (small != kLarge) return add_to(sum, {&small, 1});
        const size_t place = std::lower_bound(nodes.begin(), nodes.end(), id) - nodes.begin();
        add_to(sum, std::span(counts.digits).subspan(place * counts.limbs, counts.limbs));
    }

    // Enough for a sum of four of these.
    size_t limbs_above() const {
        uint64_t top = 0;
        for (size_t end = counts.limbs; end <= counts.digits.size(); end += counts.limbs) {
            top |= counts.digits[end - 1];
        }
        return counts.limbs + (top >> 62 != 0);
    }
};

}  // namespace

Counts populations(Mutator& mutator, std::span<const Id> squares, int level) {
    std::vector<Layer> layers;
    for (std::vector<Id> ids(squares.begin(), squares.end());;) {
        const int layer_level = level - int(layers.size());
        std::erase_if(ids,
                      [&](Id id) { return small_population(mutator, id, layer_level) != kLarge; });
        std::sort(ids.begin(), ids.end());
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        layers.push_back({std::exchange(ids, {})});
        if (layers.back().nodes.empty()) break;
        for (Id id : layers.back().nodes) {
            mutator.safepoint();
            for (Id child : mutator.quad(id).ids()) ids.push_back(child);
        }
    }
    for (; layers.size() > 1; layers.pop_back()) {
        const Layer& below = layers.back();
        Layer& layer = layers[layers.size() - 2];
        const size_t limbs = below.limbs_above();
        layer.counts = {limbs, std::vector<uint64_t>(limbs * layer.nodes.size())};
        for (size_t i = 0; i < layer.nodes.size(); ++i) {
            mutator.safepoint();
            for (Id child : mutator.quad(layer.nodes[i]).ids()) {
                below.add_population(mutator, child, level - int(layers.size()) + 1,
                                     std::span(layer.counts.digits).subspan(i * limbs, limbs));
            }
        }
    }
    const size_t limbs = layers[0].counts.limbs;
    Counts counts{limbs, std::vector<uint64_t>(limbs * squares.size())};
    for (size_t i = 0; i < squares.size(); ++i) {
        layers[0].add_population(mutator, squares[i], level,
                                 std::span(counts.digits).subspan(i * limbs, limbs));
    }
    return counts;
}

}  // namespace hashlife
