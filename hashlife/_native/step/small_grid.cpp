#include "step/small_grid.hpp"

#include "step/cell_rows.hpp"

namespace hashlife {
namespace {

constexpr size_t kCellsPerSafepoint = 1 << 14;

void clear_margin(CellArray& array, size_t margin) {
    const size_t width = array.width, band = margin * width + margin;
    std::memset(array.cells, 0, band);
    std::memset(array.cells + array.size() - band, 0, band);
    // The right margin of one row and the left margin of the next are adjacent in memory.
    for (size_t row = margin + 1; row < array.height - margin; ++row) {
        std::memset(array.cells + row * width - margin, 0, 2 * margin);
    }
}

void fill_margin(CellArray& array, std::span<const HaloPart> halo) {
    uint8_t* const cells = array.cells;
    const auto stride = int64_t(array.width);
    for (const HaloPart part : halo) {
        const auto [first, width, height, source, across, down] = part;
        if (across == 1 && width > 8) {
            for (int64_t y = 0; y < height; ++y) {
                std::memcpy(cells + first + y * stride, cells + source + y * down, width);
            }
            continue;
        }
        for (int64_t x = 0; x < width; ++x) {
            for (int64_t y = 0; y < height; ++y) {
                cells[first + y * stride + x] = cells[source + y * down + x * across];
            }
        }
    }
}

}  // namespace

GridRun run_grid(Mutator& mutator, Square square, const Automaton& automaton, Patches patches,
                 size_t width, size_t height, std::span<const HaloPart> halo,
                 uint64_t generations) {
    const size_t margin = automaton.range;
    std::vector<Leaf> memory;
    CellArray array =
        cell_array(mutator, automaton, width + 2 * margin, height + 2 * margin, memory);
    const auto grid = [&] {
        return CellRows{array.cells + margin * array.width + margin, array.width, width, height};
    };
    const auto set_margin = [&] {
        halo.empty() ? clear_margin(array, margin) : fill_margin(array, halo);
    };
    unpack_square(mutator, square, patches, grid());
    set_margin();
    // Nothing is known of the generation before, so every cell counts as changed.
    for (size_t at = 0; at < array.size(); ++at) array.earlier[at] = uint8_t(~array.cells[at]);

    // Brent's method: compare with a copy, which is renewed each time the generations double.
    uint64_t done = 0, copied_at = 0, period = 0;
    while (done < generations && !period) {
        if (done >= 2 * copied_at) {
            std::memcpy(array.extra, array.cells, array.size());
            copied_at = done;
        }
        array.step(margin, int(done++ % automaton.turns));
        set_margin();
        if ((done - copied_at) % automaton.turns == 0 &&
            std::memcmp(array.extra, array.cells, array.size()) == 0) {
            period = done - copied_at;
        }
        mutator.call.fraction_done.store(double(done) / double(generations),
                                         std::memory_order_relaxed);
        for (size_t cells = 0; cells < array.size(); cells += kCellsPerSafepoint) {
            mutator.safepoint();
        }
    }
    return {square_of(mutator, grid(), patches), done, period};
}

}  // namespace hashlife
