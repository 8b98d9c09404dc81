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

[[gnu::noinline]] void pack_leaf(Mutator& mutator, CellRows rows, Patches patches, Id* result) {
    const size_t side = patches.side();
    Leaf leaf;
    if (rows.width >= side && rows.height >= side) {
        patches.pack(rows.cells, rows.stride, leaf);
    } else {
        uint8_t cells[kLeafSide * kLeafSide] = {};
        copy_rows(rows, {cells, side, side, side});
        patches.pack(cells, side, leaf);
    }
    mutator.intern_all({&leaf, 1}, result);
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

void pack_square(Mutator& mutator, CellRows rows, Patches patches, int level, Id* result) {
    if (rows.empty()) return;
    if (level == kLeafLevel) return pack_leaf(mutator, rows, patches, result);
    const size_t half = size_t(1) << (level - 1 - patches.level);
    const Mutator::Scratch scratch(mutator, 4);
    Id* const quarters = scratch.data();
    for (int i = 0; i < 4; ++i) {
        pack_square(mutator, rows.from(i % 2 * half, i / 2 * half), patches, level - 1,
                    quarters + i);
    }
    const Quad quad{quarters[0], quarters[1], quarters[2], quarters[3]};
    mutator.join_all({&quad, 1}, result);
}

Handle square_of(Mutator& mutator, CellRows rows, Patches patches) {
    int level = kBaseLevel;
    while (size_t(1) << (level - patches.level) < std::max(rows.width, rows.height)) ++level;
    mutator.reserve_scratch(1 + 4 * level);
    const Mutator::Scratch result(mutator, 1);
    pack_square(mutator, rows, patches, level, result.data());
    return Handle({*result.data(), level});
}

}  // namespace hashlife
