// Where a square's cells are: their bounds, as an array, as counts by block, or in reading order.
// Coordinates count from the square's top-left cell.
#pragma once

#include <vector>

#include "tree/population.hpp"

namespace hashlife {

// The least or greatest x or y of a live cell, as little-endian bytes. The square is not empty.
std::vector<uint8_t> extreme(Mutator& mutator, Square square, bool vertical, bool greatest);

// A zeroed array that lies over the square's top-left corner.
template <class Item>
struct Grid {
    Item* items;
    uint64_t width, height;

    Item& at(uint64_t x, uint64_t y) const { return items[y * width + x]; }
};

void paint_cells(Mutator& mutator, Square square, Grid<bool> cells);

// Sets each item to the place, among the counts returned, of the population of its block of
// 2^block_level cells a side. Place 0 holds 0.
Counts count_blocks(Mutator& mutator, Square square, int block_level, Grid<uint32_t> blocks);

// Calls visit(x, y) for each live cell in reading order. The level is at most kMaxWordLevel.
template <class Visit>
class CellReader {
public:
    CellReader(Mutator& mutator, Visit visit) : mutator_(mutator), visit_(visit) {}

    void read(Square square) {
        strips_.resize(square.level + 1);
        strips_[square.level] = {{0, square.id}};
        read_strip(square.level, 0);
    }

private:
    void read_strip(int level, uint64_t top) {
        if (strips_[level].empty()) return;
        if (level == kLeafLevel) return read_leaves(top);
        const uint64_t half = uint64_t(1) << (level - 1);
        for (const bool south : {false, true}) {
            auto& below = strips_[level - 1];
            below.clear();
            for (const auto& [x, id] : strips_[level]) {
                mutator_.safepoint();
                const Quad& quad = mutator_.quad(id);
                if (const Id west = south ? quad.sw : quad.nw) below.emplace_back(x, west);
                if (const Id east = south ? quad.se : quad.ne) below.emplace_back(x + half, east);
            }
            read_strip(level - 1, top + south * half);
        }
    }

    void read_leaves(uint64_t top) {
        for (int y = 0; y < kLeafSide; ++y) {
            mutator_.safepoint();
            for (const auto& [x, id] : strips_[kLeafLevel]) {
                for (uint32_t bits = mutator_.leaf(id).row(y); bits; bits &= bits - 1) {
                    visit_(x + std::countr_zero(bits), top + y);
                }
            }
        }
    }

    Mutator& mutator_;
    Visit visit_;
    // By level: the squares side by side in the strip being read, with their x.
    std::vector<std::vector<std::pair<uint64_t, Id>>> strips_;
};

}  // namespace hashlife
