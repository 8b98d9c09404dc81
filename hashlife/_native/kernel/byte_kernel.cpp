// Everything here has internal linkage, or the linker could hand one build's code to another.
#include "kernel/byte_kernel.hpp"

#include <cstring>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace hashlife {
namespace {

#ifdef __AVX2__
constexpr size_t kWidth = 32;
#else
constexpr size_t kWidth = 16;
#endif

typedef uint8_t Bytes __attribute__((vector_size(kWidth)));

template <class Vector = Bytes>
Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
}

template <class Vector>
void store(void* to, Vector vector) {
    std::memcpy(to, &vector, sizeof vector);
}

// `condition` is the result of a comparison: all ones or all zeros in each byte.
template <class Condition>
Bytes choose(Condition condition, Bytes yes, Bytes no) {
#ifdef __AVX2__
    return Bytes(_mm256_blendv_epi8(__m256i(no), __m256i(yes), __m256i(condition)));
#else
    return (Bytes(condition) & yes) | (~Bytes(condition) & no);
#endif
}

// A table of 16 bytes, looked up for a whole vector of places at once.
struct Lookup {
    Bytes entries;

    explicit Lookup(const uint8_t* table) {
        uint8_t repeated[kWidth];
        for (size_t at = 0; at < kWidth; at += 16) std::memcpy(repeated + at, table, 16);
        entries = load(repeated);
    }

    Bytes operator[](Bytes places) const {
#if defined(__AVX2__)
        return Bytes(_mm256_shuffle_epi8(__m256i(entries), __m256i(places)));
#elif defined(__aarch64__)
        return Bytes(vqtbl1q_u8(uint8x16_t(entries), uint8x16_t(places)));
#else
        Bytes found{};
        for (size_t i = 0; i < kWidth; ++i) found[i] = entries[places[i] % 16];
        return found;
#endif
    }
};

// A bit for each byte that is not zero.
uint32_t nonzero_bits(Bytes bytes) {
#ifdef __AVX2__
    return ~uint32_t(_mm256_movemask_epi8(__m256i(bytes == 0)));
#else
    uint32_t bits = 0;
    for (size_t i = 0; i < kWidth; ++i) bits |= uint32_t(bytes[i] != 0) << i;
    return bits;
#endif
}

Bytes at_most_15(Bytes states) { return (states | Bytes(states > 15)) & 15; }

// What a dying cell becomes: the next state, or 0 after the last.
Bytes decayed(Bytes cells, int states) { return (cells + 1) & Bytes(cells != uint8_t(states - 1)); }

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

[[gnu::noinline]] uint8_t compute(const CachedRule& rule, const uint8_t* cell, const Sweep& sweep) {
    sweep.safepoint.function(sweep.safepoint.context);
    const size_t width = sweep.width;
    uint8_t block[9];
    for (int row = 0; row < 3; ++row)
        std::memcpy(block + 3 * row, cell - width - 1 + row * width, 3);
    return rule.compute(rule.context, block);
}

// Multiplying by an odd number mixes the neighbours' bits, and no two sets of neighbours give the
// same product. The product's top bits choose the entry. The entry holds the product's other bits,
// then a 1 to show that it is in use, the centre's state and the answer. So a match is exact.
uint8_t cached(const CachedRule& rule, uint64_t seen, const uint8_t* cell, size_t width,
               const Sweep& sweep) {
    constexpr int kBits = CachedRule::kCacheBits;
    const uint64_t mixed = (neighbours_of(cell, width) & seen) * 0x9e3779b97f4a7c15;
    const uint64_t centre = *cell, tag = mixed << kBits | 1 << 16 | centre << 8;
    uint64_t* const slot = rule.cache + (mixed >> (64 - kBits) ^ centre);
    uint64_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if ((entry ^ tag) > 0xff) {
        entry = tag | compute(rule, cell, sweep);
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
    step_changed(sweep, sees_corners,
                 [&sweep, rule, seen, width = sweep.width](const uint8_t* cell) {
                     return cached(rule, seen, cell, width, sweep);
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

// ---- Larger than Life

typedef uint8_t Eight __attribute__((vector_size(8)));

// Counts of 16 bits, and of 32. GCC converts vectors a lane at a time, which took half of the time
// at range 500, so with AVX2 we name the instructions.
struct ShortCounts {
    typedef uint16_t Count;
    typedef Count Counts __attribute__((vector_size(kWidth)));
    typedef Count EightCounts __attribute__((vector_size(16)));

#ifdef __AVX2__
    static void widen(uint64_t bytes, EightCounts& counts) {
        counts = EightCounts(_mm_cvtepu8_epi16(_mm_cvtsi64_si128(bytes)));
    }

    static Bytes narrowed(const Counts* parts) {
        const __m256i mixed = _mm256_packus_epi16(__m256i(parts[0]), __m256i(parts[1]));
        return Bytes(_mm256_permute4x64_epi64(mixed, 0b11'01'10'00));
    }
#endif
};

struct LongCounts {
    typedef uint32_t Count;
    typedef Count Counts __attribute__((vector_size(kWidth)));
    typedef Count EightCounts __attribute__((vector_size(32)));

#ifdef __AVX2__
    static void widen(uint64_t bytes, EightCounts& counts) {
        counts = EightCounts(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)));
    }

    static Bytes narrowed(const Counts* parts) {
        const __m256i mixed =
            _mm256_packus_epi16(_mm256_packus_epi32(__m256i(parts[0]), __m256i(parts[1])),
                                _mm256_packus_epi32(__m256i(parts[2]), __m256i(parts[3])));
        return Bytes(_mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
#endif
};

// Sums may wrap round, since only their differences are used, and those fit a Count.
template <class Types>
struct Counter {
    using Count = typename Types::Count;
    using Counts = typename Types::Counts;
    using EightCounts = typename Types::EightCounts;
    static constexpr size_t kLanes = kWidth / sizeof(Count);
    static constexpr size_t kTermsPerSafepoint = 1 << 12;

    const Sweep sweep;
    const CountingRule rule;
    Count* const tables;
    const size_t table_size = sum_table_size(sweep.width, sweep.height);

    // The entry for the cell (0, 0). There is room for three rows above it.
    Count* table(size_t which) const {
        return tables + which * table_size + Sweep::kPadding + 3 * sweep.width;
    }

    static void widen(uint64_t bytes, EightCounts& counts) {
#ifdef __AVX2__
        Types::widen(bytes, counts);
#else
        counts = __builtin_convertvector(Eight(bytes), EightCounts);
#endif
    }

    // kWidth small numbers, as bytes.
    static Bytes narrowed(const Counts* parts) {
#ifdef __AVX2__
        return Types::narrowed(parts);
#else
        Count numbers[kWidth];
        uint8_t bytes[kWidth];
        std::memcpy(numbers, parts, sizeof numbers);
        for (size_t i = 0; i < kWidth; ++i) bytes[i] = uint8_t(numbers[i]);
        return load(bytes);
#endif
    }

    // Each entry of `to` is that of `from`, plus the entry of `to` that lies `back` places before.
    static void accumulate(Count* to, const Count* from, ptrdiff_t first, ptrdiff_t last,
                           ptrdiff_t back) {
        std::memset(to + first - back, 0, back * sizeof(Count));
        if (back < ptrdiff_t(kLanes)) {
            for (ptrdiff_t at = first; at < last; ++at) to[at] = from[at] + to[at - back];
            return;
        }
        for (ptrdiff_t at = first; at < last; at += kLanes) {
            store(to + at, load<Counts>(from + at) + load<Counts>(to + at - back));
        }
    }

    // The rows lie end to end, so each row's sums include all the rows before it. That is harmless,
    // since it cancels when the terms are added up.
    void fill_tables() const {
        const ptrdiff_t width = sweep.width, outer = sweep.inset - rule.range;
        const ptrdiff_t first = outer * width, last = (sweep.height - outer) * width;
        const uint8_t* const cells = sweep.cells;
        Count* const area = table(CountingRule::kArea);
        std::memset(area + first - width - 1, 0, (width + 1) * sizeof(Count));

        // Along the rows, and in the same pass down the columns unless the rows are very short.
        const bool one_pass = width >= 8;
        Count total = 0;
        for (ptrdiff_t at = first; at < last; at += 8) {
            // A product with 1, 1, 1, ... makes running sums within eight cells.
            const uint64_t sums = uint64_t((load<Eight>(cells + at) == 1) & 1) * 0x0101010101010101;
            EightCounts entries, above{};
            widen(sums, entries);
            if (one_pass) std::memcpy(&above, area + at - width, sizeof above);
            entries += above + total;
            std::memcpy(area + at, &entries, sizeof entries);
            total += Count(sums >> 56);
        }
        if (!one_pass) accumulate(area, area, first, last, width);
        if (rule.tables > 1) {
            accumulate(table(CountingRule::kDiagonal), area, first - width - 1, last, width + 1);
            accumulate(table(CountingRule::kAntidiagonal), area, first - width - 1, last,
                       width - 1);
        }
    }

    // For the kWidth cells from `at`: bit 0 if the count is a birth's, and bit 1 if a survival's.
    Bytes verdicts(size_t at) const {
        Counts counts[sizeof(Count)] = {}, passed[sizeof(Count)] = {};
        for (size_t i = 0; i < rule.term_count; ++i) {
            const CountingRule::Term term = rule.terms[i];
            const Count* sums = table(term.table) + at + term.dy * ptrdiff_t(sweep.width) + term.dx;
#pragma GCC unroll 4
            for (size_t part = 0; part < sizeof(Count); ++part) {
                counts[part] += load<Counts>(sums + part * kLanes) * Count(term.weight);
            }
        }
        for (size_t i = 0; i < rule.interval_count; ++i) {
            const auto [alive, first, last] = rule.intervals[i];
            const Count bit = Count(1 << alive);
#pragma GCC unroll 4
            for (size_t part = 0; part < sizeof(Count); ++part) {
                const auto within = counts[part] - Count(first) <= Count(last - first);
                passed[part] |= Counts(within) & bit;
            }
        }
        return narrowed(passed);
    }

    void step() const {
        fill_tables();
        const size_t width = sweep.width, inset = sweep.inset;
        size_t terms_added = 0;
        for (size_t row = inset * width; row < (sweep.height - inset) * width; row += width) {
            for (size_t at = row + inset; at < row + width - inset; at += kWidth) {
                const Bytes cells = load(sweep.cells + at);
                const Bytes failed = decayed(cells, rule.states) & Bytes(cells != 0);
                const Bytes lives = verdicts(at) & (cells + 1) & Bytes(cells < 2);
                store(sweep.next + at, choose(lives == 0, failed, Bytes{} + 1));
                if ((terms_added += rule.term_count) >= kTermsPerSafepoint) [[unlikely]] {
                    terms_added = 0;
                    sweep.safepoint.function(sweep.safepoint.context);
                }
            }
        }
    }
};

void by_counting(const Sweep& sweep, const CountingRule& rule, void* sum_tables) {
    if (rule.small_counts) {
        Counter<ShortCounts>{sweep, rule, static_cast<uint16_t*>(sum_tables)}.step();
    } else {
        Counter<LongCounts>{sweep, rule, static_cast<uint32_t*>(sum_tables)}.step();
    }
}

}  // namespace

#ifdef HASHLIFE_KERNEL_avx2
extern const ByteKernel avx2_byte_kernel{by_verdict, by_cache, by_listing, by_counting};
#else
extern const ByteKernel portable_byte_kernel{by_verdict, by_cache, by_listing, by_counting};
#endif

}  // namespace hashlife
