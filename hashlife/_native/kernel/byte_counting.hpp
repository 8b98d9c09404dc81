// The part of byte_kernel.cpp that steps Larger than Life. CountingRule describes the method.
#pragma once

#include "kernel/byte_kernel.hpp"
#include "kernel/byte_vectors.hpp"
#include "platform/vectors.hpp"

namespace hashlife {
namespace {

// Counts of 16 bits, and of 32. `widen` makes eight bytes into counts, and `narrowed` makes kWidth
// small counts into bytes. GCC converts vectors a lane at a time, which took half of the time at
// range 500, so we name the instructions for AVX2, and elsewhere write the shuffles.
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
#else
    static void widen(uint64_t bytes, EightCounts& counts) {
        typedef uint64_t Halves __attribute__((vector_size(16)));
        counts = EightCounts(shuffle<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(
            Bytes(Halves{bytes, 0}), Bytes{}));
    }

    static Bytes narrowed(const Counts* parts) {
        return shuffle<0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30>(Bytes(parts[0]),
                                                                                  Bytes(parts[1]));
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
#else
    // Both conversions go by way of 16 bits.
    using Shorts = ShortCounts::Counts;

    static void widen(uint64_t bytes, EightCounts& counts) {
        Shorts shorts;
        ShortCounts::widen(bytes, shorts);
        const Shorts halves[2] = {shuffle<0, 8, 1, 9, 2, 10, 3, 11>(shorts, Shorts{}),
                                  shuffle<4, 12, 5, 13, 6, 14, 7, 15>(shorts, Shorts{})};
        std::memcpy(&counts, halves, sizeof counts);
    }

    static Bytes narrowed(const Counts* parts) {
        const Shorts halves[2] = {
            shuffle<0, 2, 4, 6, 8, 10, 12, 14>(Shorts(parts[0]), Shorts(parts[1])),
            shuffle<0, 2, 4, 6, 8, 10, 12, 14>(Shorts(parts[2]), Shorts(parts[3]))};
        return ShortCounts::narrowed(halves);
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
    Count* const table;  // the entry for the cell (0, 0)

    // Adds to each entry the one that lies `back` places before it.
    void accumulate(ptrdiff_t first, ptrdiff_t last, ptrdiff_t back) const {
        Count* const sums = table;
        if (back < ptrdiff_t(kLanes)) {
            for (ptrdiff_t at = first; at < last; ++at) sums[at] += sums[at - back];
            return;
        }
        for (ptrdiff_t at = first; at < last; at += kLanes) {
            store(sums + at, load<Counts>(sums + at) + load<Counts>(sums + at - back));
        }
    }

    // Sets the spare array to the weight of each cell's state.
    void weigh(ptrdiff_t first, ptrdiff_t last) const {
        const uint8_t *const cells = sweep.cells, *const by_state = rule.state_weights;
        uint8_t* const weights = sweep.spare;
        if (rule.weighs_high_states) {
            for (ptrdiff_t at = first; at < last + 8; ++at) weights[at] = by_state[cells[at]];
            return;
        }
        const Lookup lookup(by_state);
        for (ptrdiff_t at = first; at < last; at += kWidth) {
            store(weights + at, lookup[at_most_15(load(cells + at))]);
        }
    }

    // The rows lie end to end, so each row's sums include all the rows before it. That is harmless,
    // since it cancels when the terms are added up.
    void fill_table(ptrdiff_t first, ptrdiff_t last) const {
        const ptrdiff_t width = sweep.width;
        const uint8_t* const weights = sweep.spare;
        Count* const sums = table;
        const ptrdiff_t before = CountingRule::kRowsAbove * (width + 1);
        std::memset(sums + first - before, 0, before * sizeof(Count));

        const bool sums_across = rule.directions[0].dy == 0;
        // The sum down the columns goes in the same pass, unless the rows are very short.
        const bool sums_down = sums_across && width >= 8;
        Count total = 0;
        for (ptrdiff_t at = first; at < last; at += 8) {
            uint64_t eight = load<uint64_t>(weights + at);
            // A product with 1, 1, 1, ... makes running sums within eight cells.
            if (sums_across) eight *= 0x0101010101010101;
            EightCounts entries, above{};
            Types::widen(eight, entries);
            if (sums_down) std::memcpy(&above, sums + at - width, sizeof above);
            entries += above + total;
            std::memcpy(sums + at, &entries, sizeof entries);
            if (sums_across) total += Count(eight >> 56);
        }
        for (size_t i = sums_across + sums_down; i < rule.direction_count; ++i) {
            accumulate(first, last, rule.directions[i].dy * width + rule.directions[i].dx);
        }
    }

    // Replaces each count by its verdicts: bit 0 if it is a birth's count, and bit 1 if a
    // survival's.
    void judge(Counts* counts) const {
        Counts passed[sizeof(Count)] = {};
        for (size_t i = 0; i < rule.interval_count; ++i) {
            const auto [alive, first, last] = rule.intervals[i];
            const Count bit = Count(1 << alive);
#pragma GCC unroll 4
            for (size_t part = 0; part < sizeof(Count); ++part) {
                const auto within = counts[part] - Count(first) <= Count(last - first);
                passed[part] |= Counts(within) & bit;
            }
        }
#pragma GCC unroll 4
        for (size_t part = 0; part < sizeof(Count); ++part) counts[part] = passed[part];
    }

    // The verdicts for the kWidth cells from `at`.
    Bytes verdicts_from_table(size_t at) const {
        Counts counts[sizeof(Count)] = {};
        for (size_t i = 0; i < rule.term_count; ++i) {
            const CountingRule::Term term = rule.terms[i];
            const Count* sums = table + at + term.dy * ptrdiff_t(sweep.width) + term.dx;
#pragma GCC unroll 4
            for (size_t part = 0; part < sizeof(Count); ++part) {
                counts[part] += load<Counts>(sums + part * kLanes) * Count(term.weight);
            }
        }
        judge(counts);
        return Types::narrowed(counts);
    }

    // With no running sums the entries are small, so we add up each group of them as bytes, which
    // is twice as fast. Each part of `counts` then holds every second cell, or every fourth.
    Bytes verdicts_from_cells(size_t at, const int32_t* offset) const {
        const uint8_t* const weights = sweep.spare + at;
        Counts counts[sizeof(Count)] = {}, verdicts{};
        for (size_t i = 0; i < rule.group_count; ++i) {
            const auto [size, weight] = rule.groups[i];
            Bytes sum{};
#pragma GCC unroll 4
            for (int32_t left = size; left > 0; --left) sum += load(weights + *offset++);
#pragma GCC unroll 4
            for (size_t part = 0; part < sizeof(Count); ++part) {
                counts[part] += (Counts(sum) >> 8 * part & 255) * Count(weight);
            }
        }
        judge(counts);
#pragma GCC unroll 4
        for (size_t part = 0; part < sizeof(Count); ++part) verdicts |= counts[part] << 8 * part;
        return Bytes(verdicts);
    }

    void step() const {
        const ptrdiff_t width = sweep.width, outer = sweep.inset - rule.range;
        const ptrdiff_t first = outer * width, last = (sweep.height - outer) * width;
        weigh(first, last);
        if (rule.direction_count > 0) {
            fill_table(first, last);
            return step_by([this](size_t at) { return verdicts_from_table(at); });
        }
        // The table is not needed, and has room for an offset for each cell in range.
        auto* const offsets = reinterpret_cast<int32_t*>(table);
        for (size_t i = 0; i < rule.term_count; ++i) {
            offsets[i] = int32_t(rule.terms[i].dy * width + rule.terms[i].dx);
        }
        step_by([this, offsets](size_t at) { return verdicts_from_cells(at, offsets); });
    }

    template <class Verdicts>
    void step_by(Verdicts verdicts) const {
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

void by_counting(const Sweep& sweep, const CountingRule& rule, void* sum_table) {
    const size_t origin = Sweep::kPadding + CountingRule::kRowsAbove * sweep.width;
    if (rule.small_counts) {
        Counter<ShortCounts>{sweep, rule, static_cast<uint16_t*>(sum_table) + origin}.step();
    } else {
        Counter<LongCounts>{sweep, rule, static_cast<uint32_t*>(sum_table) + origin}.step();
    }
}

}  // namespace
}  // namespace hashlife
