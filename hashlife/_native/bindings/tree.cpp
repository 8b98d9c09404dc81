#include "bindings/bridge.hpp"
#include "step/cell_rows.hpp"
#include "tree/algebra.hpp"
#include "tree/builder.hpp"
#include "tree/readout.hpp"
#include "tree/states.hpp"

namespace hashlife {
namespace {

// Makes a square from another of the same level.
template <class Work>
Handle derive(const Handle& node, Work work) {
    const Square square = node.square();
    return native(square.level,
                  [&](Mutator& mutator) { return Handle({work(mutator, square), square.level}); });
}

template <class Item>
Grid<Item> grid_of(const Array<Item, 2>& array) {
    return {array.data(), array.shape(1), array.shape(0)};
}

void bind_node(nb::module_& module) {
    nb::class_<Handle>(module, "Node")
        .def_prop_ro("level", [](const Handle& node) { return node.square().level; })
        .def("__bool__", [](const Handle& node) { return node.square().id != kEmpty; })
        .def("__hash__", [](const Handle& node) { return node.square().id; })
        .def(
            "__eq__", [](const Handle& a, const Handle& b) { return a.square() == b.square(); },
            nb::is_operator())
        .def("children", [](const Handle& node) {
            // Cells never change, so they can be read from outside the store.
            const auto [id, level] = node.square();
            if (level == kLeafLevel) throw nb::value_error("a leaf has no children");
            const Quad quad = Store::instance().arena.node(id).quad;
            return nb::make_tuple(Handle({quad.nw, level - 1}), Handle({quad.ne, level - 1}),
                                  Handle({quad.sw, level - 1}), Handle({quad.se, level - 1}));
        });

    module.attr("LEAF_LEVEL") = kLeafLevel;
    module.attr("MAX_WORD_LEVEL") = kMaxWordLevel;
    module.def("empty", [](int level) { return Handle({kEmpty, level}); });
    module.def("join", [](const Handle& nw, const Handle& ne, const Handle& sw, const Handle& se) {
        const int level = nw.square().level + 1;
        const Quad quad{nw.square().id, ne.square().id, sw.square().id, se.square().id};
        return native(0, [&](Mutator& mutator) { return Handle({mutator.join(quad), level}); });
    });
}

void bind_building(nb::module_& module) {
    module.def("from_cells", [](Array<const uint64_t, 1> cells) {
        return native(0, [&](Mutator& mutator) {
            Builder builder(mutator);
            for (size_t i = 0; i + 1 < cells.size(); i += 2) {
                builder.add_run(cells(i), cells(i + 1), 1);
            }
            return Handle(builder.finish());
        });
    });
    module.def("from_words", [](Array<const uint32_t, 2> words) {
        return native(0, [&](Mutator& mutator) {
            Builder builder(mutator);
            for (size_t y = 0; y < words.shape(0); ++y) {
                mutator.safepoint();
                for (size_t column = 0; column < words.shape(1); ++column) {
                    if (words(y, column)) builder.add_word(column, y, words(y, column));
                }
            }
            return Handle(builder.finish());
        });
    });
}

void bind_algebra(nb::module_& module) {
    nb::enum_<Operation>(module, "Operation")
        .value("EITHER", Operation::either)
        .value("BOTH", Operation::both)
        .value("FIRST_ONLY", Operation::first_only)
        .value("JUST_ONE", Operation::just_one);
    module.def("combine", [](Operation operation, const Handle& first, const Handle& second) {
        return derive(first, [&](Mutator& mutator, Square square) {
            return combine(mutator, operation, square, second.square());
        });
    });
    module.def("square_at", [](const Handle& node, int reach, nb::bytes x, nb::bytes y, int level) {
        const BigNumber left = big_number(x), top = big_number(y);
        return native(level, [&](Mutator& mutator) {
            return Handle({square_at(mutator, node.square(), reach, left, top, level), level});
        });
    });
    module.def("cut", [](const Handle& node, bool vertical, nb::bytes bytes, bool keep_after) {
        const BigNumber place = big_number(bytes);
        return derive(node, [&](Mutator& mutator, Square square) {
            return cut(mutator, square, vertical, place, keep_after);
        });
    });
    module.def("reorient",
               [](const Handle& node, bool transpose, bool flip_x, bool flip_y, int patch_level) {
                   return derive(node, [&](Mutator& mutator, Square square) {
                       return reorient(mutator, square, transpose, flip_x, flip_y, {patch_level});
                   });
               });
    module.def("match", [](const Handle& node, const Handle& wanted, const Handle& mask) {
        return derive(node, [&](Mutator& mutator, Square square) {
            return match(mutator, square, mutator.leaf(wanted.square().id),
                         mutator.leaf(mask.square().id));
        });
    });
}

void bind_readout(nb::module_& module) {
    module.def("population", [](const Handle& node) {
        return as_bytes(native(node.square().level, [square = node.square()](Mutator& mutator) {
            return populations(mutator, {&square.id, 1}, square.level).digits;
        }));
    });
    module.def("bounds", [](const Handle& node) {
        const auto sides = native(0, [square = node.square()](Mutator& mutator) {
            return std::array{
                extreme(mutator, square, false, false), extreme(mutator, square, true, false),
                extreme(mutator, square, false, true), extreme(mutator, square, true, true)};
        });
        return nb::make_tuple(as_bytes(sides[0]), as_bytes(sides[1]), as_bytes(sides[2]),
                              as_bytes(sides[3]));
    });
    module.def("paint_cells", [](const Handle& node, Array<bool, 2> cells) {
        native(node.square().level, [&](Mutator& mutator) {
            paint_cells(mutator, node.square(), grid_of(cells));
            return true;
        });
    });
    module.def("count_blocks", [](const Handle& node, int block_level, Array<uint32_t, 2> blocks) {
        const Counts counts = native(node.square().level, [&](Mutator& mutator) {
            return count_blocks(mutator, node.square(), block_level, grid_of(blocks));
        });
        return nb::make_tuple(counts.limbs, as_bytes(counts.digits));
    });
    module.def("list_cells", [](const Handle& node) {
        return as_bytes(native(node.square().level, [&](Mutator& mutator) {
            std::vector<std::array<uint64_t, 2>> cells;
            CellReader(mutator, [&](uint64_t x, uint64_t y) {
                cells.push_back({x, y});
            }).read(node.square());
            return cells;
        }));
    });
}

CellRows rows_of(const uint8_t* cells, size_t width, size_t height) {
    return {const_cast<uint8_t*>(cells), width, width, height};
}

void bind_states(nb::module_& module) {
    module.def("from_states", [](Array<const uint8_t, 2> cells, int patch_level) {
        const CellRows rows = rows_of(cells.data(), cells.shape(1), cells.shape(0));
        return native(0, [&](Mutator& mutator) { return square_of(mutator, rows, {patch_level}); });
    });
    module.def("paint_states", [](const Handle& node, int patch_level, Array<uint8_t, 2> cells) {
        const CellRows rows = rows_of(cells.data(), cells.shape(1), cells.shape(0));
        native(node.square().level, [&](Mutator& mutator) {
            unpack_square(mutator, node.square(), {patch_level}, rows);
            return true;
        });
    });
    module.def("recode", [](const Handle& node, int from, int to, nb::bytes table) {
        std::array<uint8_t, 256> new_states{};
        std::memcpy(new_states.data(), table.c_str(), std::min(table.size(), new_states.size()));
        return native(node.square().level, [&](Mutator& mutator) {
            return Handle(recode(mutator, node.square(), {from}, {to}, new_states));
        });
    });
    module.def("count_states", [](const Handle& node, int patch_level) {
        return as_bytes(native(0, [&](Mutator& mutator) {
            return count_states(mutator, node.square(), {patch_level});
        }));
    });
}

}  // namespace

void bind_tree(nb::module_& module) {
    bind_node(module);
    bind_building(module);
    bind_algebra(module);
    bind_readout(module);
    bind_states(module);
}

}  // namespace hashlife
