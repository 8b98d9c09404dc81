#include "analysis/probe.hpp"

#include "bindings/bridge.hpp"

namespace hashlife {

void bind_probe(nb::module_& module) {
    module.def("base_of",
               [](const Rule& rule) { return std::tuple(rule.base_level, rule.base_step_log2); });
    module.def("later_core", [](const Handle& tile, const Rule& rule, nb::bytes count) {
        const BigNumber generations = big_number(count);
        return native(tile.square().level, [&](Mutator& mutator) {
            return later_core(mutator, tile.square(), rule, generations);
        });
    });
    module.def("later_quarters", [](const Handle& tile, const Rule& rule, nb::bytes count,
                                    nb::sequence chosen, int threads) {
        const BigNumber generations = big_number(count);
        std::array<bool, 4> wanted;
        for (size_t place = 0; place < 4; ++place) wanted[place] = nb::cast<bool>(chosen[place]);
        return native(tile.square().level, [&](Mutator& mutator) {
            return later_quarters(mutator, tile.square(), rule, generations, wanted, threads);
        });
    });
}

}  // namespace hashlife
