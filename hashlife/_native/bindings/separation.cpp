#include "analysis/separation.hpp"

#include "bindings/bridge.hpp"

namespace hashlife {
namespace {

nb::dict as_dict(const PlacesByShape& places_by_shape) {
    nb::dict dict;
    for (const auto& [shape, places] : places_by_shape) dict[as_bytes(shape)] = as_bytes(places);
    return dict;
}

}  // namespace

void bind_separation(nb::module_& module) {
    nb::enum_<Goal>(module, "Goal")
        .value("LARGEST_OBJECTS", Goal::kLargestObjects)
        .value("ANY_OBJECTS", Goal::kAnyObjects)
        .value("OBJECTS_AND_SHIPS", Goal::kObjectsAndShips)
        .value("SHIPS", Goal::kShips);
    module.def("separate", [](const Handle& node, nb::bytes table, unsigned touching, Goal goal,
                              std::tuple<int64_t, int64_t, int64_t, int64_t> core,
                              int64_t min_generations, int64_t max_generations, int64_t max_span,
                              size_t held_bytes) {
        BlockRule rule{{}, touching};
        std::copy_n(table.c_str(), std::min(table.size(), rule.table.size()), rule.table.begin());
        const auto [x, y, width, height] = core;
        const Rectangle inside{x, y, x + width - 1, y + height - 1};
        const Search search{goal, inside, min_generations, max_generations, max_span};
        const Separation found = native(0, [&](Mutator& mutator) {
            return separate(mutator, node.square(), rule, search, held_bytes);
        });
        return nb::make_tuple(as_dict(found.objects), as_dict(found.ships),
                              as_dict(found.inner_ships));
    });
    module.def("split_tile", [](const Handle& node) {
        return native(0, [tile = node.square()](Mutator& mutator) {
            std::vector<Handle> parts;
            parts.reserve(4);
            for (Id id : split_tile(mutator, tile)) {
                parts.emplace_back(Square{id, tile.level - 1});
            }
            return parts;
        });
    });
}

}  // namespace hashlife
