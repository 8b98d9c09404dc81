#include "analysis/probe.hpp"

#include "step/jump.hpp"
#include "step/windows.hpp"

namespace hashlife {
namespace {

Handle centre_after(Mutator& mutator, const Quad& window, int level, const Rule& rule,
                    BigNumber generations, int threads) {
    if (window.empty()) return Handle(Square{kEmpty, level - 1});
    if (generations.bit_length() == 0) {
        return Handle(Square{mutator.join(inner_quarters(mutator, window)), level - 1});
    }
    const Mutator::Scratch result(mutator, 1);
    const size_t charged = mutator.charged_bytes();
    *result.data() = Jump(mutator, rule, generations, level, threads).run(mutator, window);
    // A jump's working memory counts against the budget until the call ends, and one call here
    // makes hundreds of jumps. So we take the charge off again.
    mutator.refund(mutator.charged_bytes() - charged);
    return Handle(Square{*result.data(), level - 1});
}

// The 2x2 block that starts at (column, row) among the 4x4 grandchildren of a tile.
Quad block_of(const Mutator& mutator, Id tile, int column, int row) {
    const auto at = [&](int x, int y) {
        return mutator.quad(mutator.quad(tile).ids()[y / 2 * 2 + x / 2]).ids()[y % 2 * 2 + x % 2];
    };
    return {at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)};
}

bool differs(Mutator& mutator, Square bits, Id mask, Id expected) {
    if (mask == kEmpty || bits.id == expected) return false;
    if (bits.level == kLeafLevel) {
        const Leaf &ours = mutator.leaf(bits.id), &theirs = mutator.leaf(expected);
        for (int y = 0; y < kLeafSide; ++y) {
            if ((ours.words[y] ^ theirs.words[y]) & mutator.leaf(mask).words[y]) return true;
        }
        return false;
    }
    for (int place = 0; place < 4; ++place) {
        const auto quarter = [&](Id id) { return mutator.quad(id).ids()[place]; };
        if (differs(mutator, {quarter(bits.id), bits.level - 1}, quarter(mask),
                    quarter(expected))) {
            return true;
        }
    }
    return false;
}

}  // namespace

// As in the recursion, the centres of nine overlapping blocks make up four overlapping tiles.
std::vector<Handle> later_quarters(Mutator& mutator, Square tile, const Rule& rule,
                                   BigNumber generations, std::array<bool, 4> wanted, int threads) {
    std::optional<Handle> nine[3][3];
    const auto centre = [&](int column, int row) {
        std::optional<Handle>& known = nine[row][column];
        if (!known) {
            known.emplace(centre_after(mutator, block_of(mutator, tile.id, column, row),
                                       tile.level - 1, rule, generations, threads));
        }
        return known->square().id;
    };
    std::vector<Handle> quarters;
    quarters.reserve(4);
    for (int place = 0; place < 4; ++place) {
        const int x = place % 2, y = place / 2;
        const Id id = wanted[place] ? mutator.join({centre(x, y), centre(x + 1, y),
                                                    centre(x, y + 1), centre(x + 1, y + 1)})
                                    : kEmpty;
        quarters.emplace_back(Square{id, tile.level - 1});
    }
    return quarters;
}

// We compare one quarter of the core at a time. A generation that is known to differ in an earlier
// quarter needs no look in the later ones.
uint64_t differing_generations(Mutator& mutator, Square tile, const Rule& rule, Id mask,
                               Id expected) {
    const Quad masks = mutator.quad(mask), expecteds = mutator.quad(expected);
    std::array<bool, 4> wanted;
    for (int place = 0; place < 4; ++place) wanted[place] = masks.ids()[place] != kEmpty;
    const auto quarters = later_quarters(mutator, tile, rule, BigNumber{}, wanted, 1);
    uint64_t found = 0;
    for (int place = 0; place < 4; ++place) {
        const Square quarter = quarters[place].square();
        for (uint8_t generation = 0; generation < 64 && wanted[place]; ++generation) {
            if (found >> generation & 1) continue;
            const Handle core = centre_after(mutator, mutator.quad(quarter.id), quarter.level, rule,
                                             BigNumber{{&generation, 1}}, 1);
            const bool is_different =
                differs(mutator, core.square(), masks.ids()[place], expecteds.ids()[place]);
            found |= uint64_t(is_different) << generation;
        }
    }
    return found;
}

}  // namespace hashlife
