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
        placed_[kLeafLevel].push_back({band_, column, mutator_.intern(leaf)});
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
        if (first % 2) placed_[level].push_back({y >> level, first++, line});
        if (last % 2) placed_[level].push_back({y >> level, --last, line});
        line = mutator_.join(y >> level & 1 ? Quad{kEmpty, kEmpty, line, line}
                                            : Quad{line, line, kEmpty, kEmpty});
    }
}

void Builder::join_level(int level) {
    std::vector<Placed> squares = std::move(placed_[level]);
    const auto parent = [](const Placed& square) {
        return std::pair(square.row / 2, square.column / 2);
    };
    std::stable_sort(squares.begin(), squares.end(),
                     [&](const Placed& a, const Placed& b) { return parent(a) < parent(b); });
    for (auto square = squares.begin(); square != squares.end();) {
        const auto place = parent(*square);
        Id quarters[4] = {};
        for (; square != squares.end() && parent(*square) == place; ++square) {
            Id& quarter = quarters[square->row % 2 * 2 + square->column % 2];
            quarter = quarter == kEmpty ? square->id
                                        : combine(mutator_, Operation::either, {quarter, level},
                                                  {square->id, level});
        }
        const Id id = mutator_.join({quarters[0], quarters[1], quarters[2], quarters[3]});
        placed_[level + 1].push_back({place.first, place.second, id});
    }
}

Square Builder::finish() {
    start_band(0);
    const auto done = [&](int level) {
        const std::vector<Placed>& squares = placed_[level];
        return std::all_of(placed_ + level + 1, std::end(placed_),
                           [](auto& above) { return above.empty(); }) &&
               (squares.empty() ||
                (squares.size() == 1 && squares[0].row == 0 && squares[0].column == 0));
    };
    int level = kLeafLevel;
    do join_level(level++);
    while (!done(level));
    return {placed_[level].empty() ? kEmpty : placed_[level][0].id, level};
}

}  // namespace hashlife
