#include "tree/builder.hpp"

#include <algorithm>

#include "tree/algebra.hpp"

namespace hashlife {

void Builder::start_band(uint64_t band) {
    std::sort(words_.begin(), words_.end(),
              [](const Word& a, const Word& b) { return a.column < b.column; });
    for (auto word = words_.begin(); word != words_.end();) {
        const uint64_t column = word->column;
        Leaf leaf{};
        for (; word != words_.end() && word->column == column; ++word)
            leaf.row(word->row) |= word->bits;
        tiles_[kLeafLevel].push_back({band_, column, mutator_.intern(leaf)});
    }
    words_.clear();
    band_ = band;
}

// The ends go in as words. The middle is whole squares that hold one line, at most two of each
// size.
void Builder::add_long_run(uint64_t x, uint64_t y, uint64_t length) {
    const uint64_t end = x + length;
    uint64_t first = x / kLeafSide + 1, last = (end - 1) / kLeafSide;
    add_run(x, y, first * kLeafSide - x);
    if (last - first <= 8) {
        for (; first < last; ++first) add_word(first, y, ~0u);
    }
    add_run(last * kLeafSide, y, end - last * kLeafSide);
    if (first == last) return;

    Leaf leaf{};
    leaf.row(y % kLeafSide) = ~0u;
    Id line = mutator_.intern(leaf);
    for (int level = kLeafLevel; first < last; ++level, first /= 2, last /= 2) {
        if (first % 2) tiles_[level].push_back({y >> level, first++, line});
        if (last % 2) tiles_[level].push_back({y >> level, --last, line});
        line = mutator_.join(y >> level & 1 ? Quad{kEmpty, kEmpty, line, line}
                                            : Quad{line, line, kEmpty, kEmpty});
    }
}

void Builder::join_tiles(int level) {
    std::vector<Tile> tiles = std::move(tiles_[level]);
    const auto parent = [](const Tile& tile) { return std::pair(tile.row / 2, tile.column / 2); };
    std::stable_sort(tiles.begin(), tiles.end(),
                     [&](const Tile& a, const Tile& b) { return parent(a) < parent(b); });
    for (auto tile = tiles.begin(); tile != tiles.end();) {
        const auto place = parent(*tile);
        Id quarters[4] = {};
        for (; tile != tiles.end() && parent(*tile) == place; ++tile) {
            Id& quarter = quarters[tile->row % 2 * 2 + tile->column % 2];
            quarter = quarter == kEmpty ? tile->id
                                        : combine(mutator_, Operation::either, {quarter, level},
                                                  {tile->id, level});
        }
        const Id id = mutator_.join({quarters[0], quarters[1], quarters[2], quarters[3]});
        tiles_[level + 1].push_back({place.first, place.second, id});
    }
}

Square Builder::finish() {
    start_band(0);
    const auto done = [&](int level) {
        const std::vector<Tile>& tiles = tiles_[level];
        return std::all_of(tiles_ + level + 1, std::end(tiles_),
                           [](auto& above) { return above.empty(); }) &&
               (tiles.empty() || (tiles.size() == 1 && tiles[0].row == 0 && tiles[0].column == 0));
    };
    int level = kLeafLevel;
    do join_tiles(level++);
    while (!done(level));
    return {tiles_[level].empty() ? kEmpty : tiles_[level][0].id, level};
}

}  // namespace hashlife
