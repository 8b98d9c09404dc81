#include "step/byte_rule.hpp"

#include "step/cell_rows.hpp"

namespace hashlife {

void ByteRule::run_base(Mutator& mutator, std::span<const Quad> windows, int generations,
                        Id* results, Workspace& workspace) const {
    const size_t side = size_t(1) << (base_level - patches_.level), half = side / 2;
    const bool gives_leaves = base_level == kBaseLevel;
    CellArray array = cell_array(mutator, automaton_, side, side, workspace.spare);
    Leaf* const centres = workspace.centres_for(windows.size());
    for (size_t i = 0; gives_leaves && i < windows.size(); ++i) {
        for (const Id leaf : windows[i].ids()) prefetch_whole(mutator.leaf(leaf));
    }
    for (size_t i = 0; i < windows.size(); ++i) {
        std::memset(array.cells, 0, array.size());
        const auto quarters = windows[i].ids();
        for (int quarter = 0; quarter < 4; ++quarter) {
            uint8_t* const corner = array.cells + quarter / 2 * half * side + quarter % 2 * half;
            unpack_square(mutator, {quarters[quarter], base_level - 1}, patches_,
                          {corner, side, half, half});
        }
        run(array, generations);
        uint8_t* const centre = array.cells + side / 4 * side + side / 4;
        if (gives_leaves) {
            patches_.pack(centre, side, centres[i]);
        } else {
            const Mutator::Scratch temporary_roots(mutator);
            results[i] = pack_square(mutator, {centre, side, half, half}, patches_, base_level - 1);
        }
    }
    if (gives_leaves) mutator.intern_all({centres, windows.size()}, results);
}

// Each generation computes only the cells that can still reach the centre.
void ByteRule::run(CellArray& array, int generations) const {
    const size_t size = array.size();
    const uint8_t wall = wall_;
    const bool walled = wall && std::memchr(array.cells, wall, size);
    const auto set_walls = [&](uint8_t state) {
        const uint8_t* const first_cells = array.extra;
        uint8_t* const cells = array.cells;
        for (size_t at = 0; at < size; ++at)
            cells[at] = first_cells[at] == wall ? state : cells[at];
    };
    if (walled) std::memcpy(array.extra, array.cells, size);
    std::memset(array.earlier, 0, size);  // so only blocks with a live cell count as changed
    for (int done = 0; done < generations; ++done) {
        if (walled) set_walls(0);
        const size_t inset = array.width / 4 - size_t(generations - 1 - done) * automaton_.range;
        array.step(inset, done % automaton_.turns);
    }
    if (walled) set_walls(wall);
}

}  // namespace hashlife
