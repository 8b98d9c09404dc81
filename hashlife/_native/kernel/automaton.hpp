// A rule that steps an array of cells, a byte each, and the array that it steps.
// hashlife/step/automata.py chooses the kind of automaton for each family, and supplies its data.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "kernel/byte_kernel.hpp"

namespace hashlife {

class Automaton {
public:
    // `turns` is 2 where even and odd generations differ, as under B0, and else 1.
    Automaton(int range, int turns, bool needs_sums = false)
        : range(range), turns(turns), needs_sums(needs_sums) {}
    virtual ~Automaton() = default;

    const int range, turns;
    const bool needs_sums;  // whether `step` needs room for a table of running sums

    virtual void step(const Sweep& sweep, int turn, void* sums) const = 0;
};

std::unique_ptr<Automaton> verdict_automaton(std::vector<VerdictRule> turns);

// In these two, `cells` says which cell of the 3x3 block, in reading order, each input reads.
// rules/definition.py describes the rest. A set of states is 32 bytes, with a bit for each.
std::unique_ptr<Automaton> table_automaton(int states, std::vector<int> cells,
                                           std::span<const uint8_t> sets,
                                           std::span<const uint32_t> inputs,
                                           std::span<const uint8_t> results);
std::unique_ptr<Automaton> tree_automaton(int states, std::vector<int> cells,
                                          std::span<const uint32_t> entries);

// The two-state rule with this table of 64 bytes, extended with Super's 26 states. `neighbours` has
// a bit for each cell that the marks react to, as in rules/neighbourhood.py.
std::unique_ptr<Automaton> super_automaton(std::span<const uint8_t> table, int neighbours);

// What a CountingRule points to. `span` is the greatest count less the least.
struct CountingData {
    int states, range;
    std::vector<uint8_t> state_weights;
    size_t span;
    std::vector<CountingRule::Direction> directions;
    std::vector<CountingRule::Term> terms;
    std::vector<std::vector<CountingRule::Interval>> turns;
};

std::unique_ptr<Automaton> counting_automaton(CountingData data);

// A rectangle of cells and the generation before it, in memory that it borrows.
class CellArray {
public:
    static size_t bytes_for(const Automaton& automaton, size_t width, size_t height);
    CellArray(const Automaton& automaton, size_t width, size_t height, void* memory,
              Safepoint safepoint);

    const size_t width, height;
    uint8_t* const extra;  // one more array of the same size, for the caller
    uint8_t *cells, *earlier;

    size_t size() const { return width * height; }

    // Only the cells at least `inset` from each edge are right afterwards.
    void step(size_t inset, int turn) {
        automaton_.step({cells, earlier, spare_, width, height, inset, safepoint_}, turn, sums_);
        std::swap(cells, earlier);
    }

private:
    static size_t padded(size_t size) { return (size + 2 * Sweep::kPadding + 63) / 64 * 64; }

    const Automaton& automaton_;
    uint8_t* const spare_;
    void* const sums_;
    const Safepoint safepoint_;
};

}  // namespace hashlife
