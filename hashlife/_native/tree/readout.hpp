// Where a square's cells are: their bounds, as an array, as counts by block, or in reading order.
// Coordinates count from the square's top-left cell.
#pragma once

#include <vector>

#include "kernel/patches.hpp"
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

// Counts the cells in blocks of 2^block_level cells a side. It returns a list of populations, which
// starts with 0, and sets each item of `blocks` to the index of its block's population in that
// list.
Counts count_blocks(Mutator& mutator, Square square, int block_level, Grid<uint32_t> blocks);

// Calls visit(x, y, state) for each cell that is not empty, in reading order. The level is at most
// kMaxWordLevel.
template <class Visit>
class StateReader {
public:
    StateReader(Mutator& mutator, Patches patches, Visit visit)
        : mutator_(mutator), patches_(patches), visit_(visit) {}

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
        const int level = patches_.level;
        const uint32_t patch_row = (1u << (1 << level)) - 1;
        for (int y = 0; y < patches_.side(); ++y) {
            mutator_.safepoint();
            for (const auto& [left, id] : strips_[kLeafLevel]) {
                const Leaf& leaf = mutator_.leaf(id);
                if (level == 0) {
                    for (uint32_t bits = leaf.row(y); bits; bits &= bits - 1) {
                        visit_(left + std::countr_zero(bits), top + y, uint8_t(1));
                    }
                    continue;
                }
                for (uint32_t bits = leaf.row(y << level) | leaf.row((y << level) + 1); bits;) {
                    const int x = std::countr_zero(bits) >> level;
                    bits &= ~(patch_row << (x << level));
                    visit_((left >> level) + x, (top >> level) + y, patches_.get(leaf, x, y));
                }
            }
        }
    }

    Mutator& mutator_;
    Patches patches_;
    Visit visit_;
    // By level: the squares side by side in the strip being read, with their x.
    std::vector<std::vector<std::pair<uint64_t, Id>>> strips_;
};

// The same for two states, with visit(x, y).
template <class Visit>
struct CellReader {
    CellReader(Mutator& mutator, Visit visit) : mutator(mutator), visit(visit) {}

    void read(Square square) {
        StateReader(mutator, {0}, [&](uint64_t x, uint64_t y, uint8_t) {
            visit(x, y);
        }).read(square);
    }

    Mutator& mutator;
    Visit visit;
};

}  // namespace hashlife
