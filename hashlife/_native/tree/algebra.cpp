#include "tree/algebra.hpp"

#include <algorithm>

#include "tree/memo.hpp"

namespace hashlife {
namespace {

// Leaves are built in a frame of their own, to keep the frames of the recursions small.
template <class RowAt>
[[gnu::noinline]] Id make_leaf(Mutator& mutator, RowAt row_at) {
    Leaf leaf;
    for (int y = 0; y < kLeafSide; ++y) leaf.row(y) = row_at(y);
    return mutator.intern(leaf);
}

// Row y of the 64x64 square made of four leaves.
uint64_t wide_row(const Mutator& mutator, const Quad& leaves, int y) {
    const bool north = y < kLeafSide;
    return mutator.leaf(north ? leaves.nw : leaves.sw).row(y % kLeafSide) |
           uint64_t(mutator.leaf(north ? leaves.ne : leaves.se).row(y % kLeafSide)) << kLeafSide;
}

// The 2x2 block that starts at (column, row) among the 4x4 grandchildren of a quad.
Quad block_at(const Mutator& mutator, const Quad& quad, int column, int row) {
    const auto at = [&](int x, int y) {
        return mutator.quad(quad.ids()[y / 2 * 2 + x / 2]).ids()[y % 2 * 2 + x % 2];
    };
    return {at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)};
}

// Builds the square at offset (x, y) inside a quad of squares of the same size. Each leaf of it
// overlaps up to four leaves of the quad, and `at_leaves` makes it from those.
template <class AtLeaves>
struct Slider {
    Mutator& mutator;
    BigNumber x, y;
    AtLeaves at_leaves;
    int aligned = 0;  // squares up to this level lie on the grid already
    Memo<Quad> memo{};

    Id operator()(const Quad& quad, int level) {
        if (quad.empty() || level <= aligned) return quad.nw;
        return memo.get(quad, [&] {
            if (level == kLeafLevel) return at_leaves(quad);
            const auto part = [&](int column, int row) {
                return (*this)(
                    block_at(mutator, quad, column + x.bit(level - 1), row + y.bit(level - 1)),
                    level - 1);
            };
            return mutator.join({part(0, 0), part(1, 0), part(0, 1), part(1, 1)});
        });
    }
};

struct Combiner {
    Mutator& mutator;
    Operation operation;
    Memo<uint64_t> memo{};

    uint32_t apply(uint32_t a, uint32_t b) const {
        if (operation == Operation::either) return a | b;
        if (operation == Operation::both) return a & b;
        return operation == Operation::first_only ? a & ~b : a ^ b;
    }

    Id operator()(Id a, Id b, int level) {
        // If either square is empty or the two are equal, the answer is one of them or is empty.
        // Applying the operation to the bits of their ids gives just that.
        if (a == kEmpty || b == kEmpty || a == b) return apply(a, b);
        return memo.get(uint64_t(a) << 32 | b, [&] {
            if (level == kLeafLevel) {
                return make_leaf(mutator, [&](int y) {
                    return apply(mutator.leaf(a).row(y), mutator.leaf(b).row(y));
                });
            }
            const Quad &p = mutator.quad(a), &q = mutator.quad(b);
            auto& self = *this;
            return mutator.join({self(p.nw, q.nw, level - 1), self(p.ne, q.ne, level - 1),
                                 self(p.sw, q.sw, level - 1), self(p.se, q.se, level - 1)});
        });
    }
};

struct Cutter {
    Mutator& mutator;
    bool vertical;
    BigNumber place;
    bool keep_after;
    Memo<uint64_t> memo{};

    Id operator()(Id id, int level) {
        if (id == kEmpty) return kEmpty;
        return memo.get(id, [&] {
            if (level == kLeafLevel) return cut_leaf(mutator.leaf(id));
            const auto part = [&](Id child, bool east, bool south) {
                const bool after = vertical ? south : east;
                if (after == place.bit(level - 1)) return (*this)(child, level - 1);
                return after == keep_after ? child : kEmpty;
            };
            const Quad& quad = mutator.quad(id);
            return mutator.join({part(quad.nw, false, false), part(quad.ne, true, false),
                                 part(quad.sw, false, true), part(quad.se, true, true)});
        });
    }

    Id cut_leaf(const Leaf& leaf) {
        const int first = place.low_bits(kLeafLevel);
        return make_leaf(mutator, [&](int y) {
            const uint32_t after = vertical ? (y >= first ? ~0u : 0) : ~0u << first;
            return leaf.row(y) & (keep_after ? after : ~after);
        });
    }
};

struct Reorienter {
    Mutator& mutator;
    bool transpose, flip_x, flip_y;
    Patches patches;
    Memo<uint64_t> memo{};

    // Where the cell or quarter (x, y) goes, in a square whose last column is `last`.
    std::pair<int, int> moved(int x, int y, int last) const {
        if (transpose) std::swap(x, y);
        return {flip_x ? last - x : x, flip_y ? last - y : y};
    }

    Id operator()(Id id, int level) {
        if (id == kEmpty) return kEmpty;
        return memo.get(id, [&] {
            if (level == kLeafLevel) return reorient_leaf(mutator.leaf(id));
            Id parts[4];
            for (int quarter = 0; quarter < 4; ++quarter) {
                const auto [x, y] = moved(quarter % 2, quarter / 2, 1);
                parts[2 * y + x] = (*this)(mutator.quad(id).ids()[quarter], level - 1);
            }
            return mutator.join({parts[0], parts[1], parts[2], parts[3]});
        });
    }

    [[gnu::noinline]] Id reorient_leaf(const Leaf& leaf) {
        Leaf result{};
        for (int row = 0; row < kLeafSide; ++row) {
            for (uint32_t bits = leaf.row(row); bits; bits &= bits - 1) {
                const int column = std::countr_zero(bits), level = patches.level;
                const int within = (1 << level) - 1;  // a bit keeps its place in its patch
                const auto [x, y] = moved(column >> level, row >> level, patches.side() - 1);
                result.row(y << level | (row & within)) |= 1u << (x << level | (column & within));
            }
        }
        return mutator.intern(result);
    }
};

}  // namespace

Id combine(Mutator& mutator, Operation operation, Square first, Square second) {
    return Combiner{mutator, operation}(first.id, second.id, first.level);
}

Id square_at(Mutator& mutator, Square square, int reach, BigNumber x, BigNumber y, int level) {
    for (; square.level < reach; ++square.level) {
        square.id = mutator.join({square.id, kEmpty, kEmpty, kEmpty});
    }
    Quad quad{mutator.join({kEmpty, kEmpty, kEmpty, square.id}), kEmpty, kEmpty, kEmpty};
    for (int place = reach; place >= level; --place) {
        quad = block_at(mutator, quad, x.bit(place), y.bit(place));
    }
    int aligned = 0;
    while (aligned < level && !x.bit(aligned) && !y.bit(aligned)) ++aligned;

    const int dx = x.low_bits(kLeafLevel), dy = y.low_bits(kLeafLevel);
    const auto shifted = [&](const Quad& leaves) {
        return make_leaf(
            mutator, [&](int row) { return uint32_t(wide_row(mutator, leaves, row + dy) >> dx); });
    };
    return Slider<decltype(shifted)>{mutator, x, y, shifted, aligned}(quad, level);
}

Id cut(Mutator& mutator, Square square, bool vertical, BigNumber place, bool keep_after) {
    return Cutter{mutator, vertical, place, keep_after}(square.id, square.level);
}

Id reorient(Mutator& mutator, Square square, bool transpose, bool flip_x, bool flip_y,
            Patches patches) {
    return Reorienter{mutator, transpose, flip_x, flip_y, patches}(square.id, square.level);
}

Id match(Mutator& mutator, Square square, const Leaf& wanted, const Leaf& mask) {
    const uint32_t inverted = wanted.occupied_columns() == 0 ? ~0u : 0;
    const auto matches = [&](const Quad& leaves) {
        return make_leaf(mutator, [&](int row) {
            uint32_t corners = ~0u;
            for (int y = 0; y < kLeafSide && corners; ++y) {
                if (!mask.row(y)) continue;
                const uint64_t cells = wide_row(mutator, leaves, row + y);
                for (uint32_t rest = mask.row(y); rest; rest &= rest - 1) {
                    const int x = std::countr_zero(rest);
                    corners &= uint32_t(wanted.row(y) >> x & 1 ? cells >> x : ~cells >> x);
                }
            }
            return corners ^ inverted;
        });
    };
    return Slider<decltype(matches)>{mutator, {}, {}, matches}({square.id, kEmpty, kEmpty, kEmpty},
                                                               square.level);
}

}  // namespace hashlife
