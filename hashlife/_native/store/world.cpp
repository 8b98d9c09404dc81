#include "store/world.hpp"

#include <new>

namespace hashlife {

Phase* Chore::next_phase() {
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

void World::enter(Call& call) {
    std::unique_lock lock(mutex_);
    while (closed_) {
        if (!work_on_chore(lock)) changed_.wait_for(lock, Call::kPollInterval);
        if (call.hook_is_due()) {
            lock.unlock();
            call.run_hook();
            lock.lock();
        }
        call.rethrow_failure();
    }
    call.rethrow_failure();
    ++inside_;
}

void World::leave() {
    std::lock_guard lock(mutex_);
    if (--inside_ == 0 && closed_) changed_.notify_all();
}

std::future<void> World::schedule(Chore chore) {
    std::lock_guard lock(mutex_);
    if (chore_) return {};
    closed_ = true;
    return chore_.emplace(std::move(chore)).outcome();
}

bool World::work_on_chore(std::unique_lock<std::mutex>& lock) {
    if (inside_ > 0 || freezes_ > 0) return false;
    if (phase_ && pieces_started_ < phase_->pieces) {
        const size_t piece = pieces_started_++;
        const Phase& phase = *phase_;
        ++pieces_running_;
        lock.unlock();
        phase.work(piece);
        lock.lock();
        if (--pieces_running_ == 0) changed_.notify_all();
        return true;
    }
    if (pieces_running_ > 0) return false;
    pieces_started_ = 0;
    phase_ = chore_->next_phase();
    if (!phase_) {
        chore_.reset();
        closed_ = false;
    }
    changed_.notify_all();
    return true;
}

void World::freeze() {
    std::unique_lock lock(mutex_);
    ++freezes_;
    closed_ = true;
    changed_.wait(lock, [this] { return inside_ == 0 && pieces_running_ == 0; });
    lock.release();
}

void World::thaw(bool in_child) {
    // The child has none of the threads that were waiting, so it must forget them.
    if (in_child) new (&changed_) std::condition_variable;
    freezes_ = in_child ? 0 : freezes_ - 1;
    closed_ = chore_ || freezes_ > 0;
    mutex_.unlock();
    changed_.notify_all();
}

}  // namespace hashlife
