// The base case of every family but the two-state 3x3 rules: unpack the window to a byte a cell,
// let an Automaton step it, and pack the centre again.
#pragma once

#include "kernel/automaton.hpp"
#include "kernel/patches.hpp"
#include "step/rule.hpp"

namespace hashlife {

class ByteRule final : public Rule {
public:
    // A cell in the state `wall`, unless that is 0, never changes and looks empty to the others.
    // That is how a bounded plane runs as an unbounded one. The automaton must outlive the rule.
    ByteRule(std::string name, const Automaton& automaton, Patches patches, int base_level,
             int base_step_log2, uint8_t wall)
        : Rule(std::move(name), base_level, base_step_log2),
          automaton_(automaton),
          patches_(patches),
          wall_(wall) {}

    void run_base(Mutator& mutator, std::span<const Quad> windows, int generations, Id* results,
                  Workspace& workspace) const override;

private:
    void run(CellArray& array, int generations) const;

    const Automaton& automaton_;
    const Patches patches_;
    const uint8_t wall_;
};

}  // namespace hashlife
