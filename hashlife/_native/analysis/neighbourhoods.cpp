#include "analysis/neighbourhoods.hpp"

#include "tree/memo.hpp"

namespace hashlife {
namespace {

struct NeighbourhoodFinder {
    Mutator& mutator;
    Neighbourhoods found{1};  // the empty block is always there
    Memo<Quad, bool> seen{};

    // Notes the blocks whose top-left cell is in the first of four squares of this level.
    void visit(const Quad& quad, int level) {
        if (quad.empty()) return;
        seen.get(quad, [&] {
            mutator.safepoint();
            if (level == kLeafLevel) {
                visit_leaves(quad);
                return true;
            }
            const Quad nw = mutator.quad(quad.nw), ne = mutator.quad(quad.ne);
            const Quad sw = mutator.quad(quad.sw), se = mutator.quad(quad.se);
            visit(nw, level - 1);
            visit({nw.ne, ne.nw, nw.se, ne.sw}, level - 1);
            visit({nw.sw, nw.se, sw.nw, sw.ne}, level - 1);
            visit({nw.se, ne.sw, sw.ne, se.nw}, level - 1);
            return true;
        });
    }

    [[gnu::noinline]] void visit_leaves(const Quad& leaves) {
        uint64_t rows[kLeafSide + 2];
        for (int y = 0; y < kLeafSide + 2; ++y) {
            const bool north = y < kLeafSide;
            rows[y] = mutator.leaf(north ? leaves.nw : leaves.sw).row(y % kLeafSide) |
                      uint64_t(mutator.leaf(north ? leaves.ne : leaves.se).row(y % kLeafSide))
                          << kLeafSide;
        }
        // A row has its west cell in the lowest bit, and a block's number in the highest.
        constexpr int kReversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
        for (int y = 0; y < kLeafSide; ++y) {
            if ((rows[y] | rows[y + 1] | rows[y + 2]) == 0) continue;
            for (int x = 0; x < kLeafSide; ++x) {
                const auto three = [&](int row) { return kReversed[rows[row] >> x & 7]; };
                const int block = three(y) << 6 | three(y + 1) << 3 | three(y + 2);
                found[block / 8] |= uint8_t(1 << block % 8);
            }
        }
    }
};

}  // namespace

Neighbourhoods neighbourhoods_in(Mutator& mutator, Square square) {
    NeighbourhoodFinder finder{mutator};
    const Id id = square.id;
    finder.visit({id, kEmpty, kEmpty, kEmpty}, square.level);
    finder.visit({kEmpty, id, kEmpty, kEmpty}, square.level);
    finder.visit({kEmpty, kEmpty, id, kEmpty}, square.level);
    finder.visit({kEmpty, kEmpty, kEmpty, id}, square.level);
    return finder.found;
}

}  // namespace hashlife
