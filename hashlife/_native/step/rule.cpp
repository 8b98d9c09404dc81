#include "step/rule.hpp"

#include <unordered_map>

namespace hashlife {
namespace {

// Rules are made only while Python's lock is held, which guards the map.
Tag tag_for(const std::string& name) {
    static std::unordered_map<std::string, Tag> tags;
    if (const auto known = tags.find(name); known != tags.end()) return known->second;
    const Tag tag = Tag(kFirstRuleTag + tags.size());
    return tag < kTagCount ? tags[name] = tag : kHolderTag;
}

}  // namespace

Rule::Rule(std::string name, int base_level, int base_step_log2)
    : name(std::move(name)),
      base_level(base_level),
      base_step_log2(base_step_log2),
      tag(tag_for(this->name)) {
    if (this->name.size() > kMaxNameBytes) throw std::invalid_argument("a rule's name is too long");
}

void LeafRule::run_base(Mutator& mutator, std::span<const Quad> windows, int generations,
                        Id* results, Workspace& workspace) const {
    Window leaves[kMaxBatch];
    for (size_t i = 0; i < windows.size(); ++i) {
        leaves[i] = window_of(mutator, windows[i]);
        for (Id leaf : windows[i].ids()) prefetch_whole(mutator.leaf(leaf));
    }
    if (workspace.centres.size() < windows.size()) workspace.centres.resize(windows.size());
    run_leaves({leaves, windows.size()}, generations, workspace.centres.data(), workspace.spare);
    mutator.intern_all({workspace.centres.data(), windows.size()}, results);
}

TwoStateRule::TwoStateRule(std::string name, std::vector<Gates> circuits)
    : LeafRule(std::move(name), kBaseLevel - 2), circuits_(std::move(circuits)) {}

void TwoStateRule::run_leaves(std::span<const Window> windows, int generations, Leaf* centres,
                              std::vector<Leaf>& spare) const {
    const auto circuit = [](const Gates& own) {
        return Circuit{own.counted, own.gates.data(), int(own.gates.size())};
    };
    const Circuit turns[2] = {circuit(circuits_.front()), circuit(circuits_.back())};
    if (turns[0].gate_count > 0) spare.resize(sizeof(Wires) / sizeof(Leaf));
    for (const Window& window : windows) {
        current_kernel().run(window, generations, turns, reinterpret_cast<Wires*>(spare.data()),
                             *centres++);
    }
}

}  // namespace hashlife
