#include "bindings/bridge.hpp"
#include "step/rule.hpp"

namespace hashlife {

void bind_rules(nb::module_& module) {
    nb::class_<Rule>(module, "Rule");
    nb::class_<TwoStateRule, Rule>(module, "TwoStateRule")
        .def("__init__", [](TwoStateRule* rule, nb::bytes name,
                            std::vector<std::tuple<bool, nb::bytes>> circuits) {
            std::vector<TwoStateRule::Gates> turns;
            for (const auto& [counted, gates] : circuits) {
                const size_t count = gates.size() / sizeof(Gate);
                if (count > Circuit::kMaxGates) throw nb::value_error("too many gates");
                const auto* first = reinterpret_cast<const Gate*>(gates.c_str());
                turns.push_back({counted, {first, first + count}});
            }
            new (rule) TwoStateRule({name.c_str(), name.size()}, std::move(turns));
        });
}

}  // namespace hashlife
