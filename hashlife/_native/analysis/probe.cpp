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
    Jump jump(mutator, rule, generations, level, threads);
    *result.data() = jump.run(mutator, window);
    return Handle(Square{*result.data(), level - 1});
}

// The 2x2 block that starts at (column, row) among the 4x4 grandchildren of a tile.
Quad block_of(const Mutator& mutator, Id tile, int column, int row) {
    const auto at = [&](int x, int y) {
        return mutator.quad(mutator.quad(tile).ids()[y / 2 * 2 + x / 2]).ids()[y % 2 * 2 + x % 2];
    };
    return {at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)};
}

}  // namespace

Handle later_core(Mutator& mutator, Square tile, const Rule& rule, BigNumber generations) {
    return centre_after(mutator, mutator.quad(tile.id), tile.level, rule, generations, 1);
}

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

}  // namespace hashlife
