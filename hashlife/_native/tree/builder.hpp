// Builds a square from cells that arrive from top to bottom, at coordinates below 2^kMaxWordLevel.
#pragma once

#include <vector>

#include "store/mutator.hpp"

namespace hashlife {

class Builder {
public:
    explicit Builder(Mutator& mutator) : mutator_(mutator) {}

    // The 32 cells of row y from x = 32 * column, a bit each.
    void add_word(uint64_t column, uint64_t y, uint32_t bits) {
        if (y / kLeafSide != band_) start_band(y / kLeafSide);
        const auto row = uint32_t(y % kLeafSide);
        if (!words_.empty() && words_.back().column == column && words_.back().row == row) {
            words_.back().bits |= bits;
        } else {
            words_.push_back({column, row, bits});
        }
    }

    // A long run costs only the logarithm of its length.
    void add_run(uint64_t x, uint64_t y, uint64_t length) {
        if (x % kLeafSide + length > kLeafSide) return add_long_run(x, y, length);
        add_word(x / kLeafSide, y, uint32_t(((uint64_t(1) << length) - 1) << x % kLeafSide));
    }

    // The square with its corner at (0, 0).
    Square finish();

private:
    struct Word {
        uint64_t column;
        uint32_t row, bits;
    };

    // A square, at a position counted in squares of its size.
    struct Placed {
        uint64_t row, column;
        Id id;
    };

    void start_band(uint64_t band);
    void add_long_run(uint64_t x, uint64_t y, uint64_t length);
    void join_level(int level);

    Mutator& mutator_;
    uint64_t band_ = 0;  // a row of leaves
    std::vector<Word> words_;
    std::vector<Placed> placed_[kMaxWordLevel + 2];  // by level
};

}  // namespace hashlife
