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
        .value("SHIPS", Goal::kShips);
    module.def("separate", [](const Handle& node, nb::bytes table, unsigned touching, Goal goal,
                              std::tuple<int64_t, int64_t, int64_t, int64_t> core,
                              int64_t min_generations, int64_t max_generations, int64_t max_span,
                              uint64_t max_work) {
        BlockRule rule{{}, touching};
        std::copy_n(table.c_str(), std::min(table.size(), rule.table.size()), rule.table.begin());
        const auto [x, y, width, height] = core;
        const Rectangle inside{x, y, x + width - 1, y + height - 1};
        const Search search{goal, inside, min_generations, max_generations, max_span, max_work};
        const Separation found = native(
            0, [&](Mutator& mutator) { return separate(mutator, node.square(), rule, search); });
        return nb::make_tuple(as_dict(found.objects), as_bytes(found.unidentified),
                              as_dict(found.fragments), found.generations);
    });
    module.def("split_window", [](const Handle& node) {
        return native(0, [window = node.square()](Mutator& mutator) {
            std::vector<Handle> parts;
            parts.reserve(4);
            for (Id id : split_window(mutator, window)) {
                parts.emplace_back(Square{id, window.level - 1});
            }
            return parts;
        });
    });
}

}  // namespace hashlife
