// Who may touch the store, and when: a stop-the-world protocol.
//
// Any number of threads can be inside the store at once, and use it without locks. Maintenance,
// which is growth or garbage collection, needs the store to itself. So every thread steps out at
// its next safepoint, and the threads that are waiting to get back in do the maintenance between
// them, in short pieces. A thread whose call is cancelled just leaves, and the next thread that
// wants to enter finishes the work. That is why Ctrl-C never waits for a large collection.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <coroutine>
#include <future>
#include <optional>
#include <utility>

#include "store/call.hpp"

namespace hashlife {

// One step of maintenance: a range of items, cut into pieces that each take a few milliseconds.
class Phase {
public:
    enum Order { kAnyOrder, kOneByOne };

    const size_t pieces;
    const Order order;
    std::exception_ptr failure;  // what a piece threw

    virtual void run(size_t piece) = 0;

protected:
    Phase(size_t pieces, Order order) : pieces(pieces), order(order) {}
    ~Phase() = default;
};

// The phase that calls work(first, last) for ranges that cover 0 to `count`. It allocates nothing.
template <class Work>
class InPieces final : public Phase {
public:
    InPieces(size_t count, size_t per_piece, Work work, Order order = kAnyOrder)
        : Phase((count + per_piece - 1) / per_piece, order),
          count_(count),
          per_piece_(per_piece),
          work_(work) {}

    void run(size_t piece) override {
        work_(piece * per_piece_, std::min(count_, (piece + 1) * per_piece_));
    }

private:
    const size_t count_, per_piece_;
    Work work_;
};

// A job of maintenance, written as a coroutine. It yields each phase for the threads to share, and
// may await other such coroutines. Its own code runs between the phases, in one thread. Creating
// one allocates memory but runs none of its code. So a job that must not fail half way creates all
// the coroutines that it will need first, and awaits them later.
class Maintenance {
public:
    struct promise_type;
    using Coroutine = std::coroutine_handle<promise_type>;

    struct promise_type {
        Phase* phase = nullptr;
        Maintenance* awaited = nullptr;
        std::exception_ptr failure;

        struct AfterPhase : std::suspend_always {
            Phase& phase;
            void await_resume() const {
                if (phase.failure) std::rethrow_exception(phase.failure);
            }
        };

        Maintenance get_return_object() { return Maintenance(Coroutine::from_promise(*this)); }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { failure = std::current_exception(); }
        AfterPhase yield_value(Phase& next) { return {{}, *(phase = &next)}; }
    };

    Maintenance(Maintenance&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
    ~Maintenance() {
        if (coroutine_) coroutine_.destroy();
    }

    // Runs the coroutine up to its next phase. Returns null when it has finished.
    Phase* next_phase();
    std::exception_ptr failure() const { return coroutine_.promise().failure; }

    bool await_ready() const { return false; }
    void await_suspend(Coroutine outer) { outer.promise().awaited = this; }
    void await_resume() const {
        if (failure()) std::rethrow_exception(failure());
    }

private:
    explicit Maintenance(Coroutine coroutine) : coroutine_(coroutine) {}
    Coroutine coroutine_;
};

class Safepoints {
public:
    // Waits, and helps, until no maintenance is under way. If the call fails meanwhile, this throws
    // and the thread stays outside.
    void enter(Call& call);
    void leave();
    bool wants_threads_out() const { return closed_.load(std::memory_order_relaxed); }

    // Schedules maintenance, and returns where its failure will be, if any. If other maintenance is
    // waiting already, it returns null instead.
    std::shared_ptr<std::exception_ptr> schedule(Maintenance maintenance);

    // While this lock is held, no maintenance coroutine is running its own code.
    std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    // Holds every thread at a safepoint or between pieces, so that a fork copies a sound store.
    void before_fork();
    void after_fork(bool in_child);

private:
    bool help_with_maintenance(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;  // guards everything below
    std::condition_variable changed_;
    int inside_ = 0, forks_waiting_ = 0;
    std::optional<Maintenance> maintenance_;
    std::shared_ptr<std::exception_ptr> failure_;
    Phase* phase_ = nullptr;
    size_t pieces_started_ = 0, pieces_running_ = 0;
    alignas(64) std::atomic<bool> closed_{false};
};

}  // namespace hashlife
