#include "tree/readout.hpp"

#include <algorithm>
#include <numeric>

#include "tree/memo.hpp"

namespace hashlife {
namespace {

// Calls visit(id, x, y) for the squares of `part_level` that hold cells and start within the first
// `width` by `height` of them.
template <class Visit>
void for_each_square(Mutator& mutator, Square square, int part_level, uint64_t x, uint64_t y,
                     uint64_t width, uint64_t height, const Visit& visit) {
    if (square.id == kEmpty || x >= width || y >= height) return;
    if (square.level == part_level) return visit(square.id, x, y);
    mutator.safepoint();
    const uint64_t half = uint64_t(1) << std::min(square.level - 1 - part_level, kMaxWordLevel);
    const auto quarters = mutator.quad(square.id).ids();
    for (int i = 0; i < 4; ++i) {
        for_each_square(mutator, {quarters[i], square.level - 1}, part_level, x + i % 2 * half,
                        y + i / 2 * half, width, height, visit);
    }
}

// Calls visit(x, y) for the live cells in the top-left `width` by `height`.
template <class Visit>
void for_each_cell(Mutator& mutator, Square square, uint64_t width, uint64_t height, Visit visit) {
    const auto leaves = [](uint64_t cells) { return (cells + kLeafSide - 1) / kLeafSide; };
    for_each_square(
        mutator, square, kLeafLevel, 0, 0, leaves(width), leaves(height),
        [&](Id id, uint64_t column, uint64_t row) {
            const uint64_t left = column * kLeafSide, top = row * kLeafSide;
            const uint32_t inside = width - left < kLeafSide ? ~(~0u << (width - left)) : ~0u;
            for (int y = 0; y < kLeafSide && top + y < height; ++y) {
                for (uint32_t bits = mutator.leaf(id).row(y) & inside; bits; bits &= bits - 1) {
                    visit(left + std::countr_zero(bits), top + y);
                }
            }
        });
}

}  // namespace

// At each level, this keeps the distinct squares in the outermost strip that has any cells. Whether
// the outer half of that strip has any gives the next bit of the coordinate.
std::vector<uint8_t> extreme(Mutator& mutator, Square square, bool vertical, bool greatest) {
    std::vector<uint8_t> place(square.level / 8 + 1);
    std::vector<Id> strip{square.id}, halves[2];
    for (int level = square.level; level > kLeafLevel; --level) {
        halves[0].clear(), halves[1].clear();
        for (Id id : strip) {
            mutator.safepoint();
            const auto quarters = mutator.quad(id).ids();
            for (int i = 0; i < 4; ++i) {
                if (quarters[i] != kEmpty) halves[vertical ? i / 2 : i % 2].push_back(quarters[i]);
            }
        }
        const bool later = halves[greatest].empty() ? !greatest : greatest;
        place[(level - 1) / 8] |= uint8_t(later << (level - 1) % 8);
        strip.swap(halves[later]);
        std::sort(strip.begin(), strip.end());
        strip.erase(std::unique(strip.begin(), strip.end()), strip.end());
    }
    uint32_t occupied = 0;
    for (Id id : strip) {
        const Leaf& leaf = mutator.leaf(id);
        for (int y = 0; y < kLeafSide; ++y)
            occupied |= vertical ? uint32_t(leaf.row(y) != 0) << y : leaf.row(y);
    }
    place[0] |=
        uint8_t(greatest ? kLeafSide - 1 - std::countl_zero(occupied) : std::countr_zero(occupied));
    return place;
}

void paint_cells(Mutator& mutator, Square square, Grid<bool> cells) {
    for_each_cell(mutator, square, cells.width, cells.height,
                  [&](uint64_t x, uint64_t y) { cells.at(x, y) = true; });
}

Counts count_blocks(Mutator& mutator, Square square, int block_level, Grid<uint32_t> blocks) {
    if (block_level < kLeafLevel) {
        for_each_cell(
            mutator, square, blocks.width << block_level, blocks.height << block_level,
            [&](uint64_t x, uint64_t y) { ++blocks.at(x >> block_level, y >> block_level); });
        Counts counts{1, std::vector<uint64_t>((1 << 2 * block_level) + 1)};
        std::iota(counts.digits.begin(), counts.digits.end(), 0);
        return counts;
    }
    std::vector<Id> distinct{kEmpty};
    Memo<uint64_t, uint32_t> places;
    for_each_square(mutator, square, block_level, 0, 0, blocks.width, blocks.height,
                    [&](Id id, uint64_t x, uint64_t y) {
                        blocks.at(x, y) = places.get(id, [&] {
                            distinct.push_back(id);
                            return uint32_t(distinct.size() - 1);
                        });
                    });
    return populations(mutator, distinct, block_level);
}

}  // namespace hashlife
