// A plain bitmap that runs one generation at a time, and can go back again.
//
// A soup is chaos that never repeats, so HashLife's cache does little for it. The board is cut into
// tiles, and even and odd generations each have a bitmap of their own. A tile is computed only if
// something next to it differs from two generations before, so still lifes and blinkers cost
// nothing. Each tile that is overwritten goes to an undo log.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "step/rule.hpp"

namespace hashlife::settling {

using Position = std::array<int32_t, 2>;  // x and y

class Board {
public:
    static constexpr int kTileSide = 16;
    static constexpr int kTiles = 257;  // each way; odd, so that columns don't share cache sets
    static constexpr int kMaxStartSide = 1024;

    using Tile = std::array<uint16_t, kTileSide>;  // bit x of item y is the cell (x, y)
    using Place = uint32_t;                        // of a tile: column * kTiles + row

    explicit Board(TwoStateRule::Gates rule);

    // Clears the board, and puts these rows of cells in the middle as generation 0.
    void start(const bool* cells, int width, int height);
    void step();
    // False if the log doesn't reach back so far. After this, only `start` can go forward again.
    bool step_back();

    int generation() const { return int(log_starts_.size()); }
    // Once this is true, another step would be wrong.
    bool reached_edge() const { return reached_edge_; }
    size_t active_tiles() const { return active_count_; }
    // How many cells differ from two generations ago. Only just after a step.
    int changed_cells() const;

    // Every tile that has held a cell since the start, in the order in which they first did.
    const std::vector<Place>& used() const { return used_; }
    Tile tile(Place place) const { return read(generation(), place); }
    // Whether these are the live cells, each named once. If not, only `start` may follow.
    bool holds_exactly(std::span<const Position> cells);

private:
    static constexpr int kColumnRows = kTiles * kTileSide;
    static constexpr size_t kLogLength = 1 << 15;

    struct Overwritten {
        Tile tile;
        Place place;
    };

    // Where a tile's cells have changed: in which columns of its top row, of any, and of its last.
    struct Change {
        Change() = default;
        Change(Place place, const Tile& cells);

        Place place;
        uint16_t top, columns, bottom;
    };

    Tile read(int generation, Place place) const;
    void write(int generation, Place place, const Tile& tile);
    template <bool is_life>
    void step_as();
    void wake_around(Change change);

    const TwoStateRule::Gates rule_;
    std::array<std::vector<uint16_t>, 2> cells_;  // the rows of each column of tiles in turn

    std::vector<Place> active_;  // the first `active_count_` are the tiles for the next step
    size_t active_count_ = 0;
    std::vector<uint16_t> is_active_;  // by place, 0 or 1. Not bytes, which would alias everything
    std::vector<Change> changes_;

    std::vector<Place> used_;
    std::vector<uint16_t> is_used_;
    bool reached_edge_ = false;

    std::vector<Overwritten> log_;    // a ring
    size_t logged_ = 0, undone_ = 0;  // entries written, and how many of those were undone
    std::vector<size_t> log_starts_;  // the first entry of each step
};

}  // namespace hashlife::settling
