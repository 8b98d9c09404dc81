// A rule, as the recursion sees it: a name, and a base case.
//
// The recursion knows nothing of cells. It cuts the plane into overlapping squares, called windows,
// until they are of the rule's base level. The rule then says what the centre of each becomes.
#pragma once

#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// The most windows that are computed together. Their nine windows each make a whole batch.
constexpr size_t kMaxGroup = kMaxBatch / 9;

// Memory for a base case to work in. Each thread has its own, and keeps it for a whole jump.
struct Workspace {
    std::vector<Leaf> centres, spare;

    Leaf* centres_for(size_t count) {
        if (centres.size() < count) centres.resize(count);
        return centres.data();
    }
};

class Rule {
public:
    static constexpr size_t kMaxNameBytes = 64;

    Rule(std::string name, int base_level, int base_step_log2);
    virtual ~Rule() = default;

    // Rules with one name share their cached results, so they must act alike. A digest will do.
    const std::string name;
    // The base case runs a window of `base_level` for up to 2^base_step_log2 generations. In that
    // time nothing may travel farther than a quarter of the window's side.
    const int base_level, base_step_log2;

    // Sets each result, which starts as kEmpty and is a root, to the centre of its window after one
    // or more generations. There are at most kMaxGroup windows, and none is empty. Several threads
    // call this at once. Every call but a jump's last runs the full number of generations.
    virtual void run_base(Mutator& mutator, std::span<const Quad> windows, int generations,
                          Id* results, Workspace& workspace) const = 0;
};

// A rule whose base case takes four leaves, and gives one.
class LeafRule : public Rule {
public:
    LeafRule(std::string name, int base_step_log2)
        : Rule(std::move(name), kBaseLevel, base_step_log2) {}

    void run_base(Mutator& mutator, std::span<const Quad> windows, int generations, Id* results,
                  Workspace& workspace) const final;

private:
    // `spare` is the thread's own, to resize and use at will.
    virtual void run_leaves(std::span<const Window> windows, int generations, Leaf* centres,
                            std::vector<Leaf>& spare) const = 0;
};

// Two states on the 3x3 neighbourhood. Its circuits take turns, a generation each, starting with
// the first at the start of a jump. There are one or two.
class TwoStateRule : public LeafRule {
public:
    struct Gates {
        bool counted;
        std::vector<Gate> gates;  // none for B3/S23
    };

    TwoStateRule(std::string name, std::vector<Gates> circuits);

    void run_leaves(std::span<const Window> windows, int generations, Leaf* centres,
                    std::vector<Leaf>& spare) const override;

private:
    const std::vector<Gates> circuits_;
};

inline Window window_of(const Mutator& mutator, const Quad& quad) {
    return {&mutator.leaf(quad.nw), &mutator.leaf(quad.ne), &mutator.leaf(quad.sw),
            &mutator.leaf(quad.se)};
}

}  // namespace hashlife
