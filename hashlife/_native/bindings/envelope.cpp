#include "analysis/envelope.hpp"
#include "analysis/neighbourhoods.hpp"
#include "bindings/bridge.hpp"

namespace hashlife {

void bind_envelope(nb::module_& module) {
    module.def(
        "envelope", [](const Handle& node, const Rule& rule, nb::bytes count, size_t max_results) {
            using Result = std::optional<std::tuple<Handle, Handle>>;
            const BigNumber generations = big_number(count);
            const int levels = envelope_level(node.square(), rule, generations);
            return native(levels, [&](Mutator& mutator) -> Result {
                const auto found = envelope(mutator, node.square(), rule, generations, max_results);
                if (!found) return std::nullopt;
                return std::tuple(Handle(found->last), Handle(found->visited));
            });
        });
    module.def("neighbourhoods", [](const Handle& node) {
        return as_bytes(native(node.square().level, [&](Mutator& mutator) {
            return neighbourhoods_in(mutator, node.square());
        }));
    });
}

}  // namespace hashlife
