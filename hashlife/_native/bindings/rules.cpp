#include <nanobind/stl/unique_ptr.h>

#include "bindings/bridge.hpp"
#include "step/byte_rule.hpp"
#include "step/small_grid.hpp"

namespace hashlife {
namespace {

// The bytes of a Python `array`, as the items that they are.
template <class Item>
std::vector<Item> items_of(const nb::bytes& bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.c_str(), items.size() * sizeof(Item));
    return items;
}

void bind_automata(nb::module_& module) {
    nb::class_<Automaton>(module, "Automaton")
        .def_static("by_verdict",
                    [](int states, nb::sequence tables) {
                        const auto turns = vector_of<nb::bytes>(tables);
                        std::vector<VerdictRule> rules(turns.size());
                        for (size_t turn = 0; turn < turns.size(); ++turn) {
                            constexpr size_t kTables = offsetof(VerdictRule, states);
                            if (turns[turn].size() != kTables)
                                throw nb::value_error("tables of a wrong size");
                            std::memcpy(&rules[turn], turns[turn].c_str(), kTables);
                            rules[turn].states = states;
                        }
                        return verdict_automaton(std::move(rules));
                    })
        .def_static("by_table",
                    [](int states, nb::sequence cells, nb::bytes sets, nb::bytes inputs,
                       nb::bytes results) {
                        return table_automaton(states, vector_of<int>(cells),
                                               items_of<uint8_t>(sets), items_of<uint32_t>(inputs),
                                               items_of<uint8_t>(results));
                    })
        .def_static("by_tree",
                    [](int states, nb::sequence cells, nb::bytes entries) {
                        return tree_automaton(states, vector_of<int>(cells),
                                              items_of<uint32_t>(entries));
                    })
        .def_static("with_super_marks",
                    [](nb::bytes table, int neighbours) {
                        return super_automaton(items_of<uint8_t>(table), neighbours);
                    })
        .def_static("by_counting", [](int states, int range, nb::bytes state_weights, size_t span,
                                      nb::bytes directions, nb::bytes terms, nb::sequence turns) {
            std::vector<std::vector<CountingRule::Interval>> intervals;
            for (const nb::bytes& turn : vector_of<nb::bytes>(turns))
                intervals.push_back(items_of<CountingRule::Interval>(turn));
            return counting_automaton({states, range, items_of<uint8_t>(state_weights), span,
                                       items_of<CountingRule::Direction>(directions),
                                       items_of<CountingRule::Term>(terms), std::move(intervals)});
        });

    nb::class_<ByteRule, Rule>(module, "ByteRule")
        .def(
            "__init__",
            [](ByteRule* rule, nb::bytes name, const Automaton& automaton, int patch_level,
               int base_level, int base_step_log2, uint8_t wall) {
                new (rule) ByteRule({name.c_str(), name.size()}, automaton, {patch_level},
                                    base_level, base_step_log2, wall);
            },
            nb::keep_alive<1, 3>());

    module.def("run_grid", [](const Handle& node, const Automaton& automaton, int patch_level,
                              size_t width, size_t height, nb::bytes parts, uint64_t generations) {
        const std::vector<HaloPart> halo = items_of<HaloPart>(parts);
        const GridRun run = native(node.square().level, [&](Mutator& mutator) {
            return run_grid(mutator, node.square(), automaton, {patch_level}, width, height, halo,
                            generations);
        });
        return std::tuple(run.square, run.generations, run.period);
    });
}

}  // namespace

void bind_rules(nb::module_& module) {
    nb::class_<Rule>(module, "Rule");
    nb::class_<TwoStateRule, Rule>(module, "TwoStateRule")
        .def("__init__", [](TwoStateRule* rule, nb::bytes name, nb::sequence circuits) {
            std::vector<TwoStateRule::Gates> turns;
            for (const auto& [counted, gates] : vector_of<std::tuple<bool, nb::bytes>>(circuits)) {
                const size_t count = gates.size() / sizeof(Gate);
                if (count > Circuit::kMaxGates) throw nb::value_error("too many gates");
                const auto* first = reinterpret_cast<const Gate*>(gates.c_str());
                turns.push_back({counted, {first, first + count}});
            }
            new (rule) TwoStateRule({name.c_str(), name.size()}, std::move(turns));
        });
    bind_automata(module);
}

}  // namespace hashlife
