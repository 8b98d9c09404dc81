#include "analysis/probe.hpp"

#include "bindings/bridge.hpp"

namespace hashlife {

void bind_probe(nb::module_& module) {
    module.def("base_of",
               [](const Rule& rule) { return std::tuple(rule.base_level, rule.base_step_log2); });
    module.def("differing_generations", [](const Handle& tile, const Rule& rule, const Handle& mask,
                                           const Handle& expected) {
        return native(tile.square().level, [&](Mutator& mutator) {
            return differing_generations(mutator, tile.square(), rule, mask.square().id,
                                         expected.square().id);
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
