#include "step/rule.hpp"

namespace hashlife {

Rule::Rule(std::string name, int base_level, int base_step_log2)
    : name(std::move(name)), base_level(base_level), base_step_log2(base_step_log2) {
    if (this->name.size() > kMaxNameBytes) throw std::invalid_argument("a rule's name is too long");
}

void LeafRule::run_base(Mutator& mutator, std::span<const Quad> windows, int generations,
                        Id* results, Workspace& workspace) const {
    Window leaves[kMaxGroup];
    for (size_t i = 0; i < windows.size(); ++i) {
        leaves[i] = window_of(mutator, windows[i]);
        for (Id leaf : windows[i].ids()) prefetch_whole(mutator.leaf(leaf));
    }
    Leaf* const centres = workspace.centres_for(windows.size());
    run_leaves({leaves, windows.size()}, generations, centres, workspace.spare);
    mutator.intern_all({centres, windows.size()}, results);
}

TwoStateRule::TwoStateRule(std::string name, std::vector<Gates> circuits)
    : LeafRule(std::move(name), kBaseLevel - 2), circuits_(std::move(circuits)) {}

void TwoStateRule::run_leaves(std::span<const Window> windows, int generations, Leaf* centres,
                              std::vector<Leaf>& spare) const {
    const auto circuit = [](const Gates& own) {
        return Circuit{own.counted, own.gates.data(), int(own.gates.size())};
    };
    const Circuit turns[2] = {circuit(circuits_.front()), circuit(circuits_.back())};
    if (turns[0].gate_count + turns[1].gate_count > 0) spare.resize(sizeof(Wires) / sizeof(Leaf));
    current_kernel().bits.run(windows.data(), windows.size(), generations, turns,
                              reinterpret_cast<Wires*>(spare.data()), centres);
}

}  // namespace hashlife
