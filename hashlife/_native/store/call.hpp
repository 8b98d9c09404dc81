// One call into the core, as all the threads that work on it see it: progress and cancellation.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace hashlife {

struct Cancelled {};

class Call {
public:
    // Runs now and then on the calling thread, and returns whether to go on. The thread has left
    // the store meanwhile, so the hook may block, or call into the core again.
    using Hook = std::function<bool(Call&)>;
    static constexpr std::chrono::milliseconds kPollInterval{25};

    explicit Call(Hook hook = {}) : hook_(std::move(hook)) {}

    std::atomic<double> fraction_done{0};
    // Set to a memory budget that should do, if the call is crawling for want of memory.
    std::atomic<size_t> budget_needed{0};

    bool hook_is_due() {
        if (!hook_ || std::this_thread::get_id() != caller_ || failed()) return false;
        const auto now = std::chrono::steady_clock::now();
        if (next_poll_ == decltype(now){}) next_poll_ = now + kPollInterval;
        return now >= next_poll_;
    }

    void run_hook() {
        if (!hook_(*this)) fail(std::make_exception_ptr(Cancelled{}));
        next_poll_ = std::chrono::steady_clock::now() + kPollInterval;
    }

    // The first failure in any thread ends the call in all of them.
    void fail(std::exception_ptr failure) {
        std::lock_guard lock(mutex_);
        if (!failure_) failure_ = failure;
        failed_.store(true);
    }

    bool failed() const { return failed_.load(); }

    void rethrow_failure() const {
        if (failed()) std::rethrow_exception(failure_);
    }

private:
    Hook hook_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::chrono::steady_clock::time_point next_poll_;
    std::mutex mutex_;  // guards the one write to failure_
    std::exception_ptr failure_;
    std::atomic<bool> failed_{false};
};

}  // namespace hashlife
