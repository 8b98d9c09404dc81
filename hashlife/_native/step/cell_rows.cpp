#include "step/cell_rows.hpp"

namespace hashlife {
namespace {

// Copies as much as both have room for.
void copy_rows(CellRows from, CellRows to) {
    for (size_t y = 0; y < std::min(from.height, to.height); ++y) {
        std::memcpy(to.cells + y * to.stride, from.cells + y * from.stride,
                    std::min(from.width, to.width));
    }
}

[[gnu::noinline]] void unpack_leaf(const Leaf& leaf, Patches patches, CellRows rows) {
    const size_t side = patches.side();
    if (rows.width >= side && rows.height >= side) {
        return patches.unpack(leaf, rows.cells, rows.stride);
    }
    uint8_t cells[kLeafSide * kLeafSide];
    patches.unpack(leaf, cells, side);
    copy_rows({cells, side, side, side}, rows);
}

[[gnu::noinline]] Id pack_leaf(Mutator& mutator, CellRows rows, Patches patches) {
    const size_t side = patches.side();
    Leaf leaf;
    if (rows.width >= side && rows.height >= side) {
        patches.pack(rows.cells, rows.stride, leaf);
    } else {
        uint8_t cells[kLeafSide * kLeafSide] = {};
        copy_rows(rows, {cells, side, side, side});
        patches.pack(cells, side, leaf);
    }
    return mutator.intern(leaf);
}

void grow_within_budget(Mutator& mutator, std::vector<Leaf>& memory, size_t leaves) {
    constexpr size_t kLeavesPerSafepoint = 1 << 10;
    const size_t bytes = (leaves - memory.size()) * sizeof(Leaf), budget = mutator.store.budget();
    if (bytes > budget) throw OverBudget{"budget"};
    mutator.charge(bytes);
    // The store keeps a little of the budget spare. For more than that, it must first shrink.
    if (bytes > budget / 32) mutator.make_room(std::nullopt);
    memory.reserve(leaves);
    while (memory.size() < leaves) {
        memory.resize(std::min(leaves, memory.size() + kLeavesPerSafepoint));
        mutator.safepoint();
    }
}

}  // namespace

void unpack_square(Mutator& mutator, Square square, Patches patches, CellRows rows) {
    if (square.id == kEmpty || rows.empty()) return;
    if (square.level == kLeafLevel) return unpack_leaf(mutator.leaf(square.id), patches, rows);
    mutator.safepoint();
    const size_t half = size_t(1) << (square.level - 1 - patches.level);
    const auto quarters = mutator.quad(square.id).ids();
    for (int i = 0; i < 4; ++i) {
        unpack_square(mutator, {quarters[i], square.level - 1}, patches,
                      rows.from(i % 2 * half, i / 2 * half));
    }
}

Id pack_square(Mutator& mutator, CellRows rows, Patches patches, int level) {
    if (rows.empty()) return kEmpty;
    if (level == kLeafLevel) return pack_leaf(mutator, rows, patches);
    const size_t half = size_t(1) << (level - 1 - patches.level);
    const auto part = [&](size_t x, size_t y) {
        return pack_square(mutator, rows.from(x, y), patches, level - 1);
    };
    return mutator.join({part(0, 0), part(half, 0), part(0, half), part(half, half)});
}

Handle square_of(Mutator& mutator, CellRows rows, Patches patches) {
    int level = kBaseLevel;
    while (size_t(1) << (level - patches.level) < std::max(rows.width, rows.height)) ++level;
    return Handle({pack_square(mutator, rows, patches, level), level});
}

CellArray cell_array(Mutator& mutator, const Automaton& automaton, size_t width, size_t height,
                     std::vector<Leaf>& memory) {
    const size_t leaves = CellArray::bytes_for(automaton, width, height) / sizeof(Leaf) + 1;
    if (leaves > memory.size()) grow_within_budget(mutator, memory, leaves);
    const auto safepoint = [](void* own) { static_cast<Mutator*>(own)->safepoint(); };
    return {automaton, width, height, memory.data(), {safepoint, &mutator}};
}

}  // namespace hashlife
