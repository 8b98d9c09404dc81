// How large the store may grow, and how its memory is divided. These are pure functions of a few
// byte counts, so tests/engine/test_sizing.py can try them alone.
#pragma once

#include <cstddef>

namespace hashlife {

// Bytes for each part of the store.
struct Sizes {
    size_t nodes = 0, leaves = 0, index = 0, table = 0;

    size_t total() const { return nodes + leaves + index + table; }
};

// The result table is lossy, and gets this much for each result that is put in it, though an entry
// takes 16 bytes. On the suite, that computes a twentieth more results than if none were lost.
constexpr size_t kTableBytesPerEntry = 12;

// The size that the table should have for so many entries. A small table costs little, so it gets
// twice as many bytes for each.
size_t table_bytes_for(size_t entries);

// The memory to fill before collecting garbage. It is the whole budget only for a call that needs
// it, so that a long series of small calls stays small under any budget.
size_t allowance_for(size_t budget, size_t live_bytes, size_t call_bytes);

struct Demand {
    size_t allowance;
    Sizes current;  // what each part has
    Sizes used;     // what it holds; for the table, which is lossy, what it would like
    Sizes least;    // below which it can't shrink
    Sizes recent;   // what it was asked for since the last collection
};

// The next size of each part. Free memory is divided among the parts in the proportions in which
// they were recently used, so that all of them fill at about the same time. A part grows in steps,
// and only when it is nearly full.
Sizes next_sizes(const Demand& demand);

}  // namespace hashlife
