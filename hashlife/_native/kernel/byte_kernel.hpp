// One generation of a rectangle of cells, a byte each. Every family but the two-state 3x3 rules
// steps this way, and so does any rule on a small bounded grid. Like kernel.cpp, byte_kernel.cpp is
// compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hashlife {

// One generation can take seconds under a costly rule, so a kernel calls this now and then. It
// throws if the user has pressed Ctrl-C.
struct Safepoint {
    void (*function)(void* context);
    void* context;
};

// The arrays for one generation. Their rows lie end to end. Vector loads and stores run past both
// ends of an array, so each has padding round it.
struct Sweep {
    static constexpr size_t kPadding = 128;  // items, besides a few rows

    const uint8_t* cells;
    uint8_t* next;  // on entry, the generation before `cells`
    uint8_t* spare;
    size_t width, height;
    // Cells at least this far from each edge get their next state. The others get any value.
    size_t inset;
    Safepoint safepoint;
};

// A two-state table gives its verdict on the live cells of each 3x3 block. The verdict and the
// cell's state then choose the next state. A state from 16 up is dying, and goes up by one.
struct VerdictRule {
    static constexpr uint8_t kAlive = 1, kKiller = 8;

    uint8_t table[64];  // a bit for each neighbourhood, numbered as in rules/neighbourhood.py
    uint8_t roles[16];  // by state: kAlive; kKiller, beside which no live cell survives; or 0
    uint8_t if_dead[16], if_alive[16];
    int states;
};

// Any function of the 3x3 block, behind a cache of its answers. Threads share the cache.
struct CachedRule {
    static constexpr int kCacheBits = 17;

    // `block` is the nine states in reading order.
    uint8_t (*compute)(const void* context, const uint8_t* block);
    const void* context;
    uint64_t* cache;   // 2^kCacheBits entries, which start as 0
    uint8_t sees[10];  // 0xff for each cell of the block that matters, else 0; then a spare byte
};

// A von Neumann rule with at most this many states, such as Codd's or the loops, gets a listing of
// all its answers. The index into it has the states to the north, south, west and east and at the
// centre as its digits, in this base. On Evoloop that takes two thirds of the time of the cache.
constexpr int kListedStates = 9;

// Larger than Life. The kernel fills a table with the weight of each cell's state, and takes
// running sums of it in some directions. A cell's count is then a weighted sum of a few entries
// near it. rules/counting.py explains this, and chooses the directions and the terms.
struct CountingRule {
    // The directions add up to at most this many rows, and fewer columns than a Sweep's padding.
    static constexpr size_t kRowsAbove = 4;

    struct Direction {
        int32_t dx, dy;  // dy is 0 only in the first, and then the second is straight down
    };
    struct Term {
        int32_t dx, dy, weight;
    };
    // Consecutive terms of one weight, few enough that the sum of their entries fits a byte.
    struct Group {
        int32_t size, weight;
    };
    struct Interval {
        uint32_t alive, first, last;  // `alive` is 1 for survivals, and 0 for births
    };

    const uint8_t* state_weights;  // 256 of them, each below 16
    const Direction* directions;
    const Term* terms;
    const Group* groups;  // used only if there are no directions
    const Interval* intervals;
    size_t direction_count, term_count, group_count, interval_count, range;
    int states;
    bool weighs_high_states;  // whether a state from 15 up has a weight
    // Whether the counts span less than 2^16. A negative count wraps round to a number above the
    // greatest count, and so lies in no interval.
    bool small_counts;
};

// The room for the table of running sums, in 32-bit words.
constexpr size_t sum_table_size(size_t width, size_t height) {
    return width * (height + CountingRule::kRowsAbove + 1) + 2 * Sweep::kPadding;
}

struct ByteKernel {
    void (*by_verdict)(const Sweep& sweep, const VerdictRule& rule);
    void (*by_cache)(const Sweep& sweep, const CachedRule& rule);
    void (*by_listing)(const Sweep& sweep, const uint8_t* listing);
    void (*by_counting)(const Sweep& sweep, const CountingRule& rule, void* sum_table);
};

}  // namespace hashlife
