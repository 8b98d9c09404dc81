// Who may touch the store, and when.
//
// Any number of threads are inside the world at once, and use the store without locks. Growth and
// collection are chores, which need it to themselves: every thread steps out at its next safepoint,
// and those that are waiting to get back in share the chore's pieces. A cancelled thread just goes
// away and leaves the rest of the chore to the next one that wants in, so that Ctrl-C never waits
// for a large collection.
#pragma once

#include <condition_variable>
#include <coroutine>
#include <future>
#include <optional>
#include <utility>

#include "store/call.hpp"

namespace hashlife {

// Independent pieces of work, each a few milliseconds at most. `work` must not throw.
struct Phase {
    size_t pieces = 0;
    std::function<void(size_t)> work;
};

// Calls work(first, last) for ranges that cover 0 to `count`.
template <class Work>
Phase in_pieces(size_t count, size_t per_piece, Work work) {
    return {(count + per_piece - 1) / per_piece, [=](size_t piece) {
                work(piece * per_piece, std::min(count, (piece + 1) * per_piece));
            }};
}

// A coroutine that yields phases, and may await other chores. Its own code runs between the phases,
// in one thread.
class Chore {
public:
    struct promise_type;
    using Coroutine = std::coroutine_handle<promise_type>;

    struct promise_type {
        Phase* phase = nullptr;
        Chore* awaited = nullptr;
        std::promise<void> outcome;

        Chore get_return_object() { return Chore(Coroutine::from_promise(*this)); }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() { outcome.set_value(); }
        void unhandled_exception() { outcome.set_exception(std::current_exception()); }
        std::suspend_always yield_value(Phase& next) {
            phase = &next;
            return {};
        }
    };

    Chore(Chore&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
    ~Chore() {
        if (coroutine_) coroutine_.destroy();
    }

    std::future<void> outcome() { return coroutine_.promise().outcome.get_future(); }

    // Null when the chore is over.
    Phase* next_phase();

    bool await_ready() const { return false; }
    void await_suspend(Coroutine outer) { outer.promise().awaited = this; }
    void await_resume() { outcome().get(); }

private:
    explicit Chore(Coroutine coroutine) : coroutine_(coroutine) {}
    Coroutine coroutine_;
};

class World {
public:
    // Waits, helping, until no chore is under way. Throws, outside, if the call fails meanwhile.
    void enter(Call& call);
    void leave();
    bool wants_threads_out() const { return closed_.load(std::memory_order_relaxed); }

    // Schedules a chore, unless one is waiting already: then the future is invalid.
    std::future<void> schedule(Chore chore);

    // While this lock is held, a chore's own code is not running.
    std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    // Holds every thread at a safepoint or between pieces, so that a fork copies a sound store.
    void freeze();
    void thaw(bool in_child);

private:
    bool work_on_chore(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;  // guards everything below
    std::condition_variable changed_;
    int inside_ = 0;
    int freezes_ = 0;
    std::optional<Chore> chore_;
    Phase* phase_ = nullptr;
    size_t pieces_started_ = 0, pieces_running_ = 0;
    alignas(64) std::atomic<bool> closed_{false};
};

}  // namespace hashlife
