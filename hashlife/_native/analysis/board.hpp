// A plain bitmap that runs one generation at a time, and can go back again.
//
// A soup is chaos that never repeats, so HashLife's cache does little for it. The board is cut into
// chunks, and even and odd generations each have a bitmap of their own. A chunk is computed only if
// something next to it differs from two generations before, so still lifes and blinkers cost
// nothing. Each chunk that is overwritten goes to an undo log.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "step/rule.hpp"

namespace hashlife::settling {

using Position = std::array<int32_t, 2>;  // x and y

class Board {
public:
    static constexpr int kChunkSide = 16;
    static constexpr int kChunks =
        257;  // across and down. An odd number spreads the columns over the cache
    static constexpr int kMaxStartSide = 1024;

    using Chunk = std::array<uint16_t, kChunkSide>;  // bit x of item y is the cell (x, y)
    using Place = uint32_t;                          // of a chunk: column * kChunks + row

    explicit Board(TwoStateRule::Gates rule);

    // Clears the board, and puts these rows of cells in the middle as generation 0.
    void start(const bool* cells, int width, int height);
    void step();
    // Undoes a step, or returns false if the log has lost it. A board that has stepped back can't
    // step forward again until it is started afresh.
    bool step_back();

    int generation() const { return int(log_starts_.size()); }
    // Whether a cell has come near the edge. From then on, another step could be wrong.
    bool reached_edge() const { return reached_edge_; }
    size_t active_chunks() const { return active_count_; }
    // How many cells differ from two generations ago. It may be called only just after a step.
    int changed_cells() const;

    // Every chunk that has held a cell since the start, in the order in which they first did.
    const std::vector<Place>& used() const { return used_; }
    Chunk chunk(Place place) const { return read(generation(), place); }
    // Whether these are the live cells, each listed once. If they are not, the board is left
    // spoilt, and must be started afresh.
    bool holds_exactly(std::span<const Position> cells);

private:
    static constexpr int kColumnRows = kChunks * kChunkSide;
    static constexpr size_t kLogLength = 1 << 15;

    struct Overwritten {
        Chunk chunk;
        Place place;
    };

    // Where a chunk's cells have changed, as three masks of columns: for its top row, for all its
    // rows together, and for its bottom row. They say which neighbouring chunks can see the change.
    struct Change {
        Change() = default;
        Change(Place place, const Chunk& cells);

        Place place;
        uint16_t top, columns, bottom;
    };

    Chunk read(int generation, Place place) const;
    void write(int generation, Place place, const Chunk& chunk);
    template <bool is_life>
    void step_as();
    void wake_around(Change change);

    const TwoStateRule::Gates rule_;
    std::array<std::vector<uint16_t>, 2> cells_;  // the rows of each column of chunks in turn

    std::vector<Place> active_;  // the first `active_count_` are the chunks for the next step
    size_t active_count_ = 0;
    // 0 or 1 for each place. A store to a byte could alias anything, and would force reloads.
    std::vector<uint16_t> is_active_;
    std::vector<Change> changes_;

    std::vector<Place> used_;
    std::vector<uint16_t> is_used_;
    bool reached_edge_ = false;

    std::vector<Overwritten> log_;    // a ring
    size_t logged_ = 0, undone_ = 0;  // entries written, and how many of those were undone
    std::vector<size_t> log_starts_;  // the first entry of each step
};

}  // namespace hashlife::settling
