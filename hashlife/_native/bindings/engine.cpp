#include "bindings/bridge.hpp"
#include "step/sharing_trial.hpp"
#include "step/step.hpp"
#include "step/stream_policy.hpp"
#include "step/worker_pool.hpp"

namespace hashlife {
namespace {

using Parts = std::tuple<size_t, size_t, size_t, size_t>;  // Sizes, as Python sees them

// The module owns these.
nb::handle progress_hook, budget_warning, budget_error;

// While Python exits, it kills any other thread that asks for the GIL, by unwinding its stack in a
// way that C++ destructors can't survive. Any call into Python may ask for the GIL. So such calls
// go through this, and must not throw. If the stack unwinds all the same, the thread sleeps here
// until the process ends.
template <class Python>
void survive_exit(Python python) {
    struct Guard {
        bool returned = false;
        ~Guard() {
            while (!returned) std::this_thread::sleep_for(std::chrono::hours(1));
        }
    } guard;
    python();
    guard.returned = true;
}

// Takes over the reference to the argument. Null, with a Python error set, if the function raises.
nb::object call_python(nb::handle function, PyObject* argument) {
    PyObject* result = nullptr;
    survive_exit([&] {
        if (argument) result = PyObject_CallFunctionObjArgs(function.ptr(), argument, nullptr);
        Py_XDECREF(argument);
    });
    return nb::steal(result);
}

void translate(const std::exception_ptr& thrown, void*) {
    const char* limit;
    try {
        std::rethrow_exception(thrown);
    } catch (const OverBudget& error) {
        limit = error.limit;
    } catch (const std::bad_alloc&) {
        limit = "system";
    }
    if (const nb::object error = call_python(budget_error, PyUnicode_FromString(limit))) {
        PyErr_SetObject(error.type().ptr(), error.ptr());
    }
}

}  // namespace

nb::handle new_node(const Handle& handle) noexcept {
    static const nb::handle type = nb::type<Handle>();
    try {
        nb::object node = nb::inst_alloc(type);
        new (nb::inst_ptr<Handle>(node)) Handle(handle);
        nb::inst_mark_ready(node);
        return node.release();
    } catch (...) {
        translate(std::make_exception_ptr(std::bad_alloc()), nullptr);
        return {};
    }
}

void Unlocked::relock() {
    if (state_) survive_exit([this] { PyEval_RestoreThread(std::exchange(state_, nullptr)); });
}

bool Unlocked::poll(Call& call) {
    relock();
    bool going_on = false;
    survive_exit([&] { going_on = PyErr_CheckSignals() == 0; });
    if (const size_t bytes = call.budget_needed.exchange(0); bytes && going_on) {
        going_on = call_python(budget_warning, PyLong_FromSize_t(bytes)).is_valid();
    }
    if (!going_on || !call_python(progress_hook, PyFloat_FromDouble(call.fraction_done))) {
        error_.emplace();
    }
    state_ = PyEval_SaveThread();
    return !error_;
}

void Unlocked::finish() {
    relock();
    if (error_) throw *std::exchange(error_, std::nullopt);
}

void bind_engine(nb::module_& module) {
    module.def("connect", [module = nb::handle(module)](nb::callable progress, nb::callable warn,
                                                        nb::callable make_error) {
        nb::setattr(module, "_callbacks", nb::make_tuple(progress, warn, make_error));
        progress_hook = progress, budget_warning = warn, budget_error = make_error;
    });
    nb::set_leak_warnings(false);  // a daemon thread, or a traceback, may hold nodes to the end
    nb::register_exception_translator(translate);

    module.def("advance", [](const Handle& node, const Rule& rule, nb::bytes count, int threads) {
        const BigNumber generations = big_number(count);
        if (generations.bit_length() == 0) return node;
        return native(levels_to_advance(node.square(), rule, generations), [&](Mutator& mutator) {
            return Handle(advance(mutator, node.square(), rule, generations, threads));
        });
    });

    nb::enum_<StreamUse>(module, "StreamUse")
        .value("WHEN_IT_PAYS", StreamUse::when_it_pays)
        .value("NEVER", StreamUse::never)
        .value("ALWAYS", StreamUse::always);
    module.def("set_stream_use", set_stream_use);
    module.def("windows_copied", [] { return Store::instance().windows_copied.load(); });

    nb::class_<SharingTrial>(module, "SharingTrial")
        .def(nb::init<>())
        .def("next_spell", [](SharingTrial& trial, uint64_t own, uint64_t all, double seconds) {
            return trial.next_spell({own, all, seconds});
        });

    module.def("set_budget", [](size_t bytes) { Store::instance().set_budget(bytes); });
    module.def("set_core_count", set_core_count);
    module.def("allowance_for", allowance_for);
    module.def(
        "next_sizes", [](size_t allowance, Parts current, Parts used, Parts least, Parts recent) {
            const auto sizes = [](const Parts& parts) {
                return std::apply([](auto... bytes) { return Sizes{bytes...}; }, parts);
            };
            const Sizes next =
                next_sizes({allowance, sizes(current), sizes(used), sizes(least), sizes(recent)});
            return Parts(next.nodes, next.leaves, next.index, next.table);
        });
    module.def("collect", [] {
        native(0, [](Mutator& mutator) {
            while (!mutator.run(mutator.store.collect_all())) {
            }
            return true;
        });
    });
    module.def("stats", [] {
        const Stats stats = Store::instance().stats();
        return std::tuple(stats.squares, stats.bytes, stats.cache_hits, stats.cache_misses,
                          stats.collections);
    });

    module.def("kernels", [] {
        std::vector<std::string> names;
        for (const Kernel* kernel : available_kernels()) names.push_back(kernel->name);
        return names;
    });
    module.def("kernel", [] { return current_kernel().name; });
    module.def("choose_kernel",
               [](size_t place) { choose_kernel(*available_kernels().at(place)); });
}

}  // namespace hashlife
