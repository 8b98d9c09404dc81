// Separating cells into objects, by running them with a label on each.
//
// Cells that touch start as one group, and a new cell belongs to the group that gave birth to it.
// Groups merge when they touch, or when a cell that sees several of them turns out otherwise than
// it would for each alone. So at any time, every group has run in company just as it would alone.
// When a group is back to its first shape, it is an object. It stays one unless it is later part of
// a larger object that accounts for more cells, as a block is in a shuttle.
#pragma once

#include <algorithm>
#include <vector>

#include "store/mutator.hpp"

namespace hashlife {

// The next state of each of the 512 neighbourhoods, a bit each.
using RuleTable = std::array<uint8_t, 64>;

struct Point {
    int64_t y, x;  // in this order, so that points sort into reading order

    auto operator<=>(const Point&) const = default;
};

// Its edges are inside it.
struct Rectangle {
    int64_t left, top, right, bottom;

    bool holds(Point p) const { return left <= p.x && p.x <= right && top <= p.y && p.y <= bottom; }
    int64_t span() const { return std::max(right - left, bottom - top) + 1; }
    void include(const Rectangle& other) {
        left = std::min(left, other.left), right = std::max(right, other.right);
        top = std::min(top, other.top), bottom = std::max(bottom, other.bottom);
    }
};

struct Search {
    Rectangle core;  // only these cells need an answer; the rest are company
    int64_t min_generations, max_generations;  // to watch a group before it counts as an object
    int64_t max_span;                          // of all that an object covers meanwhile; below 2^31
};

struct Object {
    Point first;
    std::vector<std::array<int32_t, 2>> shape;  // (x, y) from the first cell, in reading order
};

struct Separation {
    std::vector<Object> objects;  // those whose first cell is in the core
    uint64_t unidentified = 0;    // the cells of the core that are in no object
    uint64_t work = 0;            // cells times generations
    bool too_wide = false;        // whether max_span may have ruled out an object
};

// The level is at most kMaxWordLevel.
Separation separate(Mutator& mutator, Square square, const RuleTable& rule, const Search& search);

// A window is a square whose central quarter by area, its core, is what counts. This gives the four
// windows, a level down, whose cores tile that core; or the empty square for one with an empty
// core. The level is at least kLeafLevel + 3.
std::array<Id, 4> split_window(Mutator& mutator, Square window);

}  // namespace hashlife
