#include "analysis/settling.hpp"

#include "bindings/bridge.hpp"

namespace hashlife {

void bind_settling(nb::module_& module) {
    using settling::Board;
    module.attr("MAX_BOARD_START") = Board::kMaxStartSide;
    nb::class_<Board>(module, "Board")
        .def("__init__",
             [](Board* board, bool counted, nb::bytes gates) {
                 const size_t count = gates.size() / sizeof(Gate);
                 if (count > Circuit::kMaxGates) throw nb::value_error("too many gates");
                 const auto* first = reinterpret_cast<const Gate*>(gates.c_str());
                 new (board) Board({counted, {first, first + count}});
             })
        .def("settle", [](Board& board, Array<const bool, 2> cells, int limit) -> nb::object {
            const auto settled = native(0, [&](Mutator& mutator) {
                board.start(cells.data(), int(cells.shape(1)), int(cells.shape(0)));
                return settling::settle(mutator, board, limit);
            });
            if (!settled) return nb::none();
            nb::list clusters;
            for (const auto& shape : settled->clusters) clusters.append(as_bytes(shape));
            return nb::make_tuple(settled->lifespan, clusters);
        });
}

}  // namespace hashlife
