#include "bindings/bridge.hpp"
#include "formats/macrocell.hpp"
#include "formats/rle.hpp"

namespace hashlife {
namespace {

// A string for each page. It lets go of each page as it is copied, and hears Ctrl-C between them.
nb::list as_strings(PagedText text) {
    nb::list strings;
    for (std::string& stored : text.pages) {
        const std::string page = std::move(stored);
        strings.append(page);
        if (PyErr_CheckSignals()) throw nb::python_error();
    }
    return strings;
}

std::string_view rle_part(const nb::bytes& text, size_t start, size_t end) {
    const auto part = std::string_view(text.c_str(), text.size()).substr(0, end).substr(start);
    if (part.size() >= kMaxRleBytes) throw nb::value_error("the text is too long");
    return part;
}

Patches as_patches(int level) {
    if (level < 0 || level > 2) throw nb::value_error("a patch's level is 0, 1 or 2");
    return {level};
}

nb::list rle_text(const Handle& edges, int patch_level, uint64_t left, uint64_t top) {
    const Patches patches = as_patches(patch_level);
    return as_strings(native(edges.square().level, [&](Mutator& mutator) {
        return write_rle(mutator, edges.square(), patches, left, top);
    }));
}

// Raised with the cause's name and the line's offset.
nb::handle macrocell_error;

auto macrocell_tree(nb::bytes text, int patch_level) {
    const std::string_view lines(text.c_str(), text.size());
    const Patches patches = as_patches(patch_level);
    try {
        return native(0, [&](Mutator& mutator) {
            const MacrocellRead read = read_macrocell(mutator, lines, patches);
            std::vector<int> states;
            for (int state = 0; state < int(read.states.size()); ++state) {
                if (read.states[state]) states.push_back(state);
            }
            return std::tuple(Handle(read.square), read.root_level, states);
        });
    } catch (const MacrocellError& error) {
        static constexpr const char* kCauses[] = {
            "syntax", "leaf", "level", "state", "forward reference", "child level", "unreachable"};
        PyErr_SetObject(macrocell_error.ptr(),
                        nb::make_tuple(kCauses[error.cause], error.offset).ptr());
        throw nb::python_error();
    }
}

void bind_rle(nb::module_& module) {
    module.def("read_rle", [](nb::bytes text, size_t start, size_t end) {
        const std::string_view part = rle_part(text, start, end);
        return native(0, [&](Mutator& mutator) {
            const RleRead read = read_rle(mutator, part);
            return std::tuple(Handle(read.square), read.x, read.y, start + read.stop);
        });
    });
    module.def("read_state_rle", [](nb::bytes text, size_t start, size_t end, int states) {
        const std::string_view part = rle_part(text, start, end);
        if (states < 2 || states > 256) throw nb::value_error("there are 2 to 256 states");
        const Patches patches{states <= 2 ? 0 : states <= 16 ? 1 : 2};
        return native(0, [&](Mutator& mutator) {
            const RleRead read = read_state_rle(mutator, part, states, patches);
            std::vector<Handle> squares;  // the short runs, and then the long
            squares.emplace_back(read.square);
            for (const Square& plane : read.long_runs) squares.emplace_back(plane);
            return std::tuple(std::move(squares), read.x, read.y, start + read.stop);
        });
    });
    module.def("write_state_rle", rle_text);
}

void bind_macrocell(nb::module_& module) {
    macrocell_error =
        nb::steal(PyErr_NewException("hashlife._core.MacrocellError", nullptr, nullptr)).release();
    module.attr("MacrocellError") = macrocell_error;
    module.def("read_macrocell", [](nb::bytes text) { return macrocell_tree(text, 0); });
    module.def("read_state_macrocell", macrocell_tree);
    module.def("write_macrocell", [](const Handle& node) {
        return as_strings(native(node.square().level, [&](Mutator& mutator) {
            return write_macrocell(mutator, node.square());
        }));
    });
    module.def("write_state_macrocell", [](const Handle& node, int patch_level) {
        const Patches patches = as_patches(patch_level);
        return as_strings(native(node.square().level, [&](Mutator& mutator) {
            return write_state_macrocell(mutator, node.square(), patches);
        }));
    });
}

}  // namespace

void bind_formats(nb::module_& module) {
    bind_rle(module);
    bind_macrocell(module);
}

}  // namespace hashlife
