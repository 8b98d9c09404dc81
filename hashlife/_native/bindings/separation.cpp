#include "analysis/separation.hpp"

#include "bindings/bridge.hpp"

namespace hashlife {

void bind_separation(nb::module_& module) {
    module.def("separate", [](const Handle& node, nb::bytes table, int64_t x, int64_t y,
                              int64_t width, int64_t height, int64_t min_generations,
                              int64_t max_generations, int64_t max_span) {
        RuleTable rule{};
        std::copy_n(table.c_str(), std::min(table.size(), rule.size()), rule.begin());
        const Search search{
            {x, y, x + width - 1, y + height - 1}, min_generations, max_generations, max_span};
        const Separation found = native(
            0, [&](Mutator& mutator) { return separate(mutator, node.square(), rule, search); });
        nb::list objects;
        for (const auto& [first, shape] : found.objects) {
            objects.append(nb::make_tuple(as_bytes(shape), first.x, first.y));
        }
        return nb::make_tuple(objects, found.unidentified, found.work, found.too_wide);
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
