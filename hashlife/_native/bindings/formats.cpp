#include "bindings/bridge.hpp"
#include "formats/macrocell.hpp"
#include "formats/rle.hpp"

namespace hashlife {
namespace {

// Lets go of each page as it is copied, and hears Ctrl-C between them.
nb::str as_text(PagedText text) {
    size_t size = 0;
    for (const std::string& page : text.pages) size += page.size();
    const auto whole = nb::steal<nb::str>(PyUnicode_New(Py_ssize_t(size), 127));
    if (!whole.is_valid()) throw nb::python_error();
    auto* end = static_cast<char*>(PyUnicode_DATA(whole.ptr()));
    for (std::string& stored : text.pages) {
        const std::string page = std::move(stored);
        end = std::copy(page.begin(), page.end(), end);
        if (PyErr_CheckSignals()) throw nb::python_error();
    }
    return whole;
}

}  // namespace

void bind_formats(nb::module_& module) {
    module.attr("MAX_RLE_COUNT") = kMaxRleCount;
    module.def("read_rle", [](nb::bytes text, size_t start, size_t end) {
        const auto part = std::string_view(text.c_str(), text.size()).substr(0, end).substr(start);
        if (part.size() >= kMaxRleBytes) throw nb::value_error("the text is too long");
        return native(0, [&](Mutator& mutator) {
            const RleRead read = read_rle(mutator, part);
            return std::tuple(Handle(read.square), read.x, read.y, start + read.stop);
        });
    });
    module.def("write_rle", [](const Handle& edges, uint64_t left, uint64_t top) {
        return as_text(native(edges.square().level, [&](Mutator& mutator) {
            return write_rle(mutator, edges.square(), left, top);
        }));
    });

    // Raised with the cause's name and the line's offset.
    static const nb::handle error_type =
        nb::steal(PyErr_NewException("hashlife._core.MacrocellError", nullptr, nullptr)).release();
    module.attr("MacrocellError") = error_type;
    module.def("read_macrocell", [](nb::bytes text) {
        const std::string_view lines(text.c_str(), text.size());
        try {
            return native(0, [&](Mutator& mutator) {
                const MacrocellRead read = read_macrocell(mutator, lines);
                std::vector<int> states;
                for (int state = 0; state < int(read.states.size()); ++state) {
                    if (read.states[state]) states.push_back(state);
                }
                return std::tuple(Handle(read.square), read.root_level, states);
            });
        } catch (const MacrocellError& error) {
            static constexpr const char* kCauses[] = {
                "syntax",      "leaf",       "level", "state", "forward reference",
                "child level", "unreachable"};
            PyErr_SetObject(error_type.ptr(),
                            nb::make_tuple(kCauses[error.cause], error.offset).ptr());
            throw nb::python_error();
        }
    });
    module.def("write_macrocell", [](const Handle& node) {
        return as_text(native(node.square().level, [&](Mutator& mutator) {
            return write_macrocell(mutator, node.square());
        }));
    });
}

}  // namespace hashlife
