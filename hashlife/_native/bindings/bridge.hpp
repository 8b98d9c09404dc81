// The seam between Python and the core. Only this folder knows nanobind: it converts types,
// releases the GIL and translates errors. Arguments are checked in Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "store/mutator.hpp"

namespace hashlife {

namespace nb = nanobind;

template <class Item, int dimensions>
using Array = nb::ndarray<Item, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

// Releases the GIL for its scope. `poll` takes it back to run signal handlers and the Python hook.
class Unlocked {
public:
    Unlocked() : state_(PyEval_SaveThread()) { prepare_to_throw(); }
    Unlocked(const Unlocked&) = delete;
    ~Unlocked() { relock(); }

    bool poll(Call& call);
    // Takes the GIL back, and raises what `poll` caught.
    void finish();

private:
    void relock();

    PyThreadState* state_;
    std::optional<nb::python_error> error_;
};

// Runs `work(mutator)` without the GIL; `levels` is how deep it recurses. To outlive the mutator,
// squares must come back in Handles.
template <class Work>
auto native(int levels, Work work) {
    Unlocked unlocked;
    Call call([&](Call& polled) { return unlocked.poll(polled); });
    std::optional<decltype(with_mutator(call, levels, work))> result;
    std::exception_ptr failure;
    try {
        result.emplace(with_mutator(call, levels, work));
    } catch (...) {
        failure = std::current_exception();
    }
    unlocked.finish();
    if (failure) std::rethrow_exception(failure);
    return std::move(*result);
}

inline BigNumber big_number(const nb::bytes& bytes) {
    return {{reinterpret_cast<const uint8_t*>(bytes.c_str()), bytes.size()}};
}

template <class Items>
nb::bytes as_bytes(const Items& items) {
    return nb::bytes(items.data(), items.size() * sizeof items[0]);
}

// nanobind's own conversion to a vector aborts if memory is refused, so arguments go through this.
template <class Item>
std::vector<Item> vector_of(const nb::sequence& sequence) {
    std::vector<Item> items;
    for (const nb::handle item : sequence) items.push_back(nb::cast<Item>(item));
    return items;
}

// A new Python Node. Null, with MemoryBudgetError set, if memory is refused.
nb::handle new_node(const Handle& handle) noexcept;

void bind_engine(nb::module_& module);
void bind_rules(nb::module_& module);
void bind_tree(nb::module_& module);
void bind_formats(nb::module_& module);
void bind_envelope(nb::module_& module);
void bind_probe(nb::module_& module);
void bind_separation(nb::module_& module);
void bind_settling(nb::module_& module);

}  // namespace hashlife

// nanobind keeps a table of all its objects. Its own conversion aborts if that table can't grow.
template <>
struct nanobind::detail::type_caster<hashlife::Handle> : type_caster_base<hashlife::Handle> {
    static handle from_cpp(const hashlife::Handle& node, rv_policy, cleanup_list*) noexcept {
        return hashlife::new_node(node);
    }
};
