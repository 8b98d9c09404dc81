#include "store/safepoints.hpp"

#include <new>

namespace hashlife {

Phase* Maintenance::next_phase() {
    promise_type& promise = coroutine_.promise();
    do {
        if (promise.awaited) {
            if (Phase* phase = promise.awaited->next_phase()) return phase;
            promise.awaited = nullptr;
        }
        coroutine_.resume();
    } while (promise.awaited);
    return coroutine_.done() ? nullptr : promise.phase;
}

void Safepoints::enter(Call& call) {
    std::unique_lock lock(mutex_);
    while (closed_) {
        if (!help_with_maintenance(lock)) changed_.wait_for(lock, Call::kPollInterval);
        if (call.hook_is_due()) {
            changed_.notify_all();  // another thread may take the next piece meanwhile
            lock.unlock();
            call.run_hook();
            lock.lock();
        }
        call.rethrow_failure();
    }
    call.rethrow_failure();
    ++inside_;
}

void Safepoints::leave() {
    std::lock_guard lock(mutex_);
    if (--inside_ == 0 && closed_) changed_.notify_all();
}

std::shared_ptr<std::exception_ptr> Safepoints::schedule(Maintenance maintenance) {
    std::lock_guard lock(mutex_);
    if (maintenance_) return nullptr;
    failure_ = std::make_shared<std::exception_ptr>();
    maintenance_.emplace(std::move(maintenance));
    closed_ = true;
    return failure_;
}

// Runs one piece, or moves on to the next phase. False if there is nothing to do but wait.
bool Safepoints::help_with_maintenance(std::unique_lock<std::mutex>& lock) {
    if (inside_ > 0 || forks_waiting_ > 0) return false;
    if (phase_ && pieces_started_ < phase_->pieces) {
        Phase& phase = *phase_;
        if (phase.order == Phase::kOneByOne && pieces_running_ > 0) return false;
        const size_t piece = pieces_started_++;
        ++pieces_running_;
        lock.unlock();
        std::exception_ptr failure;
        try {
            phase.run(piece);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (failure) phase.failure = std::move(failure);
        if (--pieces_running_ == 0 && forks_waiting_ > 0) changed_.notify_all();
        return true;
    }
    if (pieces_running_ > 0) return false;
    pieces_started_ = 0;
    phase_ = maintenance_->next_phase();
    if (!phase_) {
        *std::exchange(failure_, nullptr) = maintenance_->failure();
        maintenance_.reset();
        closed_ = false;
    }
    changed_.notify_all();
    return true;
}

void Safepoints::before_fork() {
    std::unique_lock lock(mutex_);
    ++forks_waiting_;
    closed_ = true;
    changed_.wait(lock, [this] { return inside_ == 0 && pieces_running_ == 0; });
    lock.release();
}

void Safepoints::after_fork(bool in_child) {
    // The child has none of the threads that were waiting, so it must forget them.
    if (in_child) new (&changed_) std::condition_variable;
    forks_waiting_ = in_child ? 0 : forks_waiting_ - 1;
    closed_ = maintenance_ || forks_waiting_ > 0;
    mutex_.unlock();
    changed_.notify_all();
}

}  // namespace hashlife
