// Everything here has internal linkage, or the linker could hand one build's code to another.
#include "kernel/byte_kernel.hpp"

#include "kernel/byte_counting.hpp"
#include "kernel/byte_vectors.hpp"

namespace hashlife {
namespace {

// ---- Two states, Generations, History and WireWorld

void by_verdict(const Sweep& sweep, const VerdictRule& rule) {
    const auto [cells, next, triples, width, height, inset, safepoint] = sweep;
    const size_t first = inset * width, last = (height - inset) * width;

    // First each cell's row of the block: west, centre and east as bits 2, 1 and 0, and a killer
    // among them as bit 3. The first and last rows run on into their neighbours, which is harmless.
    const Lookup roles(rule.roles);
    for (size_t at = first - width; at < last + width; at += kWidth) {
        const Bytes west = roles[at_most_15(load(cells + at - 1))];
        const Bytes centre = roles[at_most_15(load(cells + at))];
        const Bytes east = roles[at_most_15(load(cells + at + 1))];
        const Bytes two = west + west + centre;
        store(triples + at, ((two + two + east) & 7) | ((west | centre | east) & 8));
    }

    // The rows above and in the middle pick one of the table's 64 bytes, and the row below a bit.
    constexpr uint8_t kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const Lookup bits(kBits), if_dead(rule.if_dead), if_alive(rule.if_alive);
    const Lookup quarters[4] = {Lookup(rule.table), Lookup(rule.table + 16),
                                Lookup(rule.table + 32), Lookup(rule.table + 48)};
    const int states = rule.states;
    for (size_t at = first; at < last; at += kWidth) {
        const Bytes above = load(triples + at - width), middle = load(triples + at);
        const Bytes below = load(triples + at + width), state = load(cells + at);
        const Bytes place = (middle & 7) | (Bytes((above & 1) == 1) & 8);
        const auto north = (above & 2) == 2, north_west = (above & 4) == 4;
        const Bytes byte = choose(north_west, choose(north, quarters[3][place], quarters[2][place]),
                                  choose(north, quarters[1][place], quarters[0][place]));
        const auto killed = (((above | below) & 8) | (middle & 10)) == 10;
        const auto dead = ((byte & bits[below]) == 0) | killed;
        const Bytes outcome = choose(dead, if_dead[state & 15], if_alive[state & 15]);
        store(next + at,
              states > 16 ? choose(state > 15, decayed(state, states), outcome) : outcome);
    }
}

// ---- Rule files, and whatever else is a function of the block

// The eight neighbours, a byte each.
uint64_t neighbours_of(const uint8_t* cell, size_t width) {
    const uint64_t above = load<uint32_t>(cell - width - 1) & 0xffffff;
    const uint64_t below = load<uint32_t>(cell + width - 1) & 0xffffff;
    return above | below << 24 | uint64_t(cell[-1]) << 48 | uint64_t(cell[1]) << 56;
}

[[gnu::noinline]] uint8_t compute(const CachedRule& rule, const uint8_t* cell, size_t width) {
    uint8_t block[9];
    for (int row = 0; row < 3; ++row)
        std::memcpy(block + 3 * row, cell - width - 1 + row * width, 3);
    return rule.compute(rule.context, block);
}

// Multiplying by an odd number mixes the neighbours' bits, and no two sets of neighbours give the
// same product. The product's top bits choose the entry. The entry holds the product's other bits,
// then a 1 to show that it is in use, the centre's state and the answer. So a match is exact.
uint8_t cached(const CachedRule& rule, uint64_t seen, const uint8_t* cell, size_t width) {
    constexpr int kBits = CachedRule::kCacheBits;
    const uint64_t mixed = (neighbours_of(cell, width) & seen) * 0x9e3779b97f4a7c15;
    const uint64_t centre = *cell, tag = mixed << kBits | 1 << 16 | centre << 8;
    uint64_t* const slot = rule.cache + (mixed >> (64 - kBits) ^ centre);
    uint64_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if ((entry ^ tag) > 0xff) {
        entry = tag | compute(rule, cell, width);
        __atomic_store_n(slot, entry, __ATOMIC_RELAXED);
    }
    return uint8_t(entry);
}

// Cells are taken 64 at a time. This is a mask of those that are not within `inset` of a side. If
// the width doesn't divide 64, no one mask would do, so we compute every cell, at a small cost.
uint64_t wanted_columns(size_t width, size_t inset) {
    if (width > 64 || (width & (width - 1))) return ~uint64_t(0);
    uint64_t columns = ~uint64_t(0) >> (64 - (width - 2 * inset)) << inset;
    for (; width < 64; width *= 2) columns |= columns << width;
    return columns;
}

// Sets each cell to `next_state(cell)`. A cell stays as it is unless a cell that it sees changed in
// the last generation, and most don't.
template <class NextState>
void step_changed(const Sweep& sweep, bool sees_corners, NextState next_state) {
    const auto [cells, next, changes, width, height, inset, safepoint] = sweep;
    const size_t first = inset * width, last = (height - inset) * width;
    for (size_t at = first - width; at < last + width; at += kWidth) {
        const Bytes now = load(cells + at);
        store(changes + at, now ^ load(next + at));
        store(next + at, now);
    }
    const uint64_t columns = wanted_columns(width, inset);
    for (size_t start = first; start < last; start += 64) {
        // A cell that misses the cache can take 20 microseconds under the largest tables.
        if (start % 512 >= 448) safepoint.function(safepoint.context);
        uint64_t active = 0;
        for (size_t part = 0; part < 64; part += kWidth) {
            const uint8_t* const middle = changes + start + part;
            const uint8_t *const above = middle - width, *const below = middle + width;
            Bytes near =
                load(above) | load(middle - 1) | load(middle) | load(middle + 1) | load(below);
            if (sees_corners) {
                near |= load(above - 1) | load(above + 1) | load(below - 1) | load(below + 1);
            }
            active |= uint64_t(nonzero_bits(near)) << part;
        }
        if (last - start < 64) active &= (uint64_t(1) << (last - start)) - 1;
        for (active &= columns; active; active &= active - 1) {
            const size_t at = start + __builtin_ctzll(active);
            next[at] = next_state(cells + at);
        }
    }
}

void by_cache(const Sweep& sweep, const CachedRule& rule) {
    const uint64_t seen = neighbours_of(rule.sees + 4, 3);
    const bool sees_corners = rule.sees[0] | rule.sees[2] | rule.sees[6] | rule.sees[8];
    step_changed(sweep, sees_corners, [rule, seen, width = sweep.width](const uint8_t* cell) {
        return cached(rule, seen, cell, width);
    });
}

// The side of the window in HashLife's base case. In so small an array, it is quicker to look up
// every cell than to find the cells that may change.
constexpr size_t kWindowSide = 16;

template <size_t inset>
void list_window(const uint8_t* cells, uint8_t* next, const uint8_t* listing) {
    typedef uint16_t Pairs __attribute__((vector_size(kWidth)));
    constexpr size_t side = kWindowSide, first = inset * side, last = (side - inset) * side;
    constexpr uint16_t k = kListedStates;

    // Each cell's index in the listing, for the even columns and for the odd ones. A 16-bit lane
    // holds two cells. A two-digit number in base k still fits a byte, so `column` and `row` can be
    // computed for both cells at once, with no carry from one into the other.
    uint16_t places[2][side * side / 2];
    for (size_t at = first; at < last; at += kWidth) {
        const uint8_t* const cell = cells + at;
        const Pairs column = load<Pairs>(cell - side) * k + load<Pairs>(cell + side);
        const Pairs row = load<Pairs>(cell - 1) * k + load<Pairs>(cell + 1);
        const Pairs centre = load<Pairs>(cell);
        store(places[0] + at / 2,
              ((column & 255) * uint16_t(k * k) + (row & 255)) * k + (centre & 255));
        store(places[1] + at / 2,
              ((column >> 8) * uint16_t(k * k) + (row >> 8)) * k + (centre >> 8));
    }
    for (size_t row = first; row < last; row += side) {
#pragma GCC unroll 16
        for (size_t x = inset; x < side - inset; ++x) {
            next[row + x] = listing[places[x % 2][row / 2 + x / 2]];
        }
    }
}

void by_listing(const Sweep& sweep, const uint8_t* listing) {
    if (sweep.width == kWindowSide && sweep.height == kWindowSide) {
        constexpr decltype(&list_window<1>) kByInset[] = {list_window<1>, list_window<2>,
                                                          list_window<3>, list_window<4>};
        return kByInset[sweep.inset - 1](sweep.cells, sweep.next, listing);
    }
    step_changed(sweep, false, [listing, width = sweep.width](const uint8_t* cell) {
        constexpr unsigned k = kListedStates;
        const unsigned row = (cell[-1] * k + cell[1]) * k + cell[0];
        return listing[(*(cell - width) * k + cell[width]) * (k * k * k) + row];
    });
}

}  // namespace

#if defined(HASHLIFE_KERNEL_avx2)
extern const ByteKernel avx2_byte_kernel{by_verdict, by_cache, by_listing, by_counting};
#elif defined(HASHLIFE_KERNEL_ssse3)
extern const ByteKernel ssse3_byte_kernel{by_verdict, by_cache, by_listing, by_counting};
#else
extern const ByteKernel baseline_byte_kernel{by_verdict, by_cache, by_listing, by_counting};
#endif

}  // namespace hashlife
