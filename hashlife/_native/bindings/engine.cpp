#include "bindings/bridge.hpp"
#include "step/step.hpp"

namespace hashlife {
namespace {

nb::handle python_hook;   // owned by the module
nb::handle budget_error;  // likewise
std::atomic<std::thread::id> exiting_thread;

void translate(const std::exception_ptr& thrown, void*) {
    const auto raise = [](const char* cause) {
        if (const nb::object error =
                nb::steal(PyObject_CallOneArg(budget_error.ptr(), nb::str(cause).ptr()))) {
            PyErr_SetObject(error.type().ptr(), error.ptr());
        }
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const OverBudget& error) {
        raise(error.what());
    } catch (const std::bad_alloc&) {
        raise("system");
    }
}

}  // namespace

void Unlocked::relock() {
    if (!state_) return;
    // As it exits, Python kills any other thread that asks for the GIL, in a way that C++ can't
    // survive. So a daemon thread waits here for the end instead.
    const std::thread::id exiting = exiting_thread;
    while (exiting != std::thread::id() && exiting != std::this_thread::get_id()) {
        std::this_thread::sleep_for(std::chrono::hours(1));
    }
    PyEval_RestoreThread(std::exchange(state_, nullptr));
}

bool Unlocked::poll(double fraction_done) {
    relock();
    try {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        python_hook(fraction_done);
    } catch (nb::python_error& error) {
        error_.emplace(std::move(error));
    }
    state_ = PyEval_SaveThread();
    return !error_;
}

void Unlocked::finish() {
    relock();
    if (error_) throw *std::exchange(error_, std::nullopt);
}

void bind_engine(nb::module_& module) {
    module.def("connect",
               [module = nb::handle(module)](nb::callable hook, nb::callable make_budget_error) {
                   nb::setattr(module, "_callbacks", nb::make_tuple(hook, make_budget_error));
                   python_hook = hook;
                   budget_error = make_budget_error;
               });
    module.def("prepare_to_exit", [] { exiting_thread = std::this_thread::get_id(); });
    nb::set_leak_warnings(false);  // a daemon thread, or a traceback, may hold nodes to the end
    nb::register_exception_translator(translate);

    module.def("advance", [](const Handle& node, const Rule& rule, nb::bytes count, int threads) {
        const BigNumber generations = big_number(count);
        if (generations.bit_length() == 0) return node;
        return native(levels_to_advance(node.square(), rule, generations), [&](Mutator& mutator) {
            return Handle(advance(mutator, node.square(), rule, generations, threads));
        });
    });

    module.def("set_budget", [](size_t bytes) { Store::instance().set_budget(bytes); });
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
