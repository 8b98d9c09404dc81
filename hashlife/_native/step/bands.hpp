// Lanes, bands and summaries: how a square is shown to hold nothing but traffic in separate lanes.
// streams.hpp says what that is good for. Nothing here touches the store.
//
// Traffic runs along one of four axes: the two diagonals, the rows and the columns. The lines of
// cells along an axis are its lanes. In one beat of four generations, a glider moves one cell along
// its diagonal, and the fastest ships of Life move two cells along their row or column.
//
// A cell's state after a beat depends on the cells within four of it. Those lie within 8 lanes of
// it on a diagonal, and within 4 otherwise, which is called the axis's reach. A band is a run of
// lanes, and the bands of a square hold all its live cells. They are more than twice the reach
// apart, so no cell is within reach of two.
//
// A band obeys a motion if one beat just moves it forward, or backward, or leaves it as it was.
// That must be true of every cell within reach of the band, except those in the square's outer four
// rows and columns, whose future depends on cells outside the square.
#pragma once

#include <vector>

#include "store/node.hpp"

namespace hashlife {

constexpr int kBeat = 4;           // generations
constexpr int kMaxBandLevel = 29;  // the largest square whose lane numbers fit in a Band

struct Axis {
    int dx, dy;              // how far forward traffic moves in a beat
    int x_weight, y_weight;  // how a cell's lane number changes with its x and with its y

    int reach() const { return kBeat * (x_weight + y_weight * y_weight); }

    // The lanes of a square are numbered from 0. This is the lowest lane of a smaller square inside
    // it, which lies at (x, y), and whose side is shorter by `slack`.
    uint32_t first_lane(uint32_t x, uint32_t y, uint32_t slack) const {
        return x_weight * x + (y_weight < 0 ? slack - y : y_weight * y);
    }
    uint32_t lane_count(uint32_t side) const { return x_weight && y_weight ? 2 * side - 1 : side; }
};

constexpr int kAxisCount = 4;
constexpr Axis kAxes[kAxisCount] = {{1, 1, 1, -1}, {1, -1, 1, 1}, {2, 0, 0, 1}, {0, 2, 1, 0}};

enum Motion { kStill, kForward, kBackward, kMotionCount };
constexpr int kDirections[kMotionCount] = {0, 1, -1};

struct Band {
    uint64_t motions : 4;  // a bit for each Motion that it obeys
    uint64_t last : 30, first : 30;

    // If it obeys several, any of them gives the right cells.
    Motion motion() const { return Motion(std::countr_zero(unsigned(motions))); }
};

// The outer four rows of a square are affected by the cells in its outer eight. So a summary says
// which edges have a live cell that near; along the others, nothing can happen in a beat.
constexpr int kNearEdge = 2 * kBeat;
enum Edge : uint8_t { kNorthEdge = 1, kWestEdge = 2, kEastEdge = 4, kSouthEdge = 8 };

// The bands of a square, along each axis on which every band obeys some motion. It has the size of
// four leaves, which is how the store keeps it.
struct alignas(Leaf) Summary {
    static constexpr size_t kMaxBands = 63;

    uint8_t axes;                    // a bit for each such axis; if there is none, it is no traffic
    uint8_t edges;                   // Edge bits
    uint8_t starts[kAxisCount + 2];  // where each axis's bands begin, where they all end, and a 0
    Band bands[kMaxBands];

    size_t band_count() const { return starts[kAxisCount]; }
    std::span<const Band> bands_along(int axis) const {
        return {bands + starts[axis], bands + starts[axis + 1]};
    }

    // If there are several axes, any of them gives the right cells.
    int axis() const { return std::countr_zero(axes); }
    // A bit for each Motion that some band has, along that axis.
    unsigned motions() const {
        unsigned motions = 0;
        for (const Band band : bands_along(axis())) motions |= 1 << band.motion();
        return motions;
    }
};
static_assert(sizeof(Summary) == 4 * sizeof(Leaf));

// 64x64 cells. Bit x of word y is the cell (x, y).
using CellBlock = std::array<uint64_t, 2 * kLeafSide>;

// The summary of the smallest square, from its cells and those of a beat later.
Summary summarise_cells(const CellBlock& before, const CellBlock& after);

// Where a smaller square lies in a larger one.
struct PartPlace {
    uint32_t x, y;
    int level;
};

// Joins the summaries of overlapping parts of a square into its own. Every cell of the square that
// a live cell can affect in a beat, but for the outer four rows and columns, must be at least that
// far inside some part.
class SummaryJoiner {
public:
    void begin(int level);
    void add(const Summary& part, PartPlace place);
    Summary finish();

private:
    uint32_t side_;
    uint8_t axes_, edges_;
    std::vector<Band> bands_[kAxisCount];
};

}  // namespace hashlife
