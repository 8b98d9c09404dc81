#include "step/worker_pool.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr int kSpins = 64, kYields = 256;  // together about 0.1 ms
constexpr std::chrono::microseconds kShortestSleep{50};
constexpr int kSleepDoublings = 6;

std::atomic<int> core_count{1};

}  // namespace

void set_core_count(int cores) { core_count = cores; }

void WorkerPool::Queue::lock() {
    for (int tries = 0; locked.exchange(true, std::memory_order_acquire); ++tries) {
        tries < kSpins ? relax_processor() : std::this_thread::yield();
    }
}

void WorkerPool::Queue::unlock() {
    lowest_level.store(tasks.empty() ? kMaxLevel + 1 : tasks.back().level,
                       std::memory_order_relaxed);
    locked.store(false, std::memory_order_release);
}

WorkerPool::WorkerPool(int workers, int levels, std::function<void(int)> run_worker)
    : levels_(levels), run_worker_(std::move(run_worker)), queues_(workers) {}

// How many cores have no thread running on them. It is negative if some threads should park.
// Without parking, the suite took 1.4 times as long with 8 threads on 2 cores as with 2.
int WorkerPool::spare_cores() const {
    return (sharing_ ? core_count.load(std::memory_order_relaxed) : 1) - (spawned_ - parked_);
}

void WorkerPool::spawn() {
    const int worker = spawned_;
    if (worker == int(queues_.size())) return;
    ++spawned_;
    try {
        threads_.emplace_back(levels_, [this, worker] { run_worker_(worker); });
    } catch (const std::bad_alloc&) {
        ++parked_;  // the system has no thread to spare, and the jump does without
    }
}

void WorkerPool::stop() {
    if (threads_.empty()) return;
    {
        std::lock_guard lock(mutex_);
        stopped_ = true;
    }
    woken_.notify_all();
    unparked_.notify_all();
    threads_.clear();
}

void WorkerPool::offer(int worker, const Task& task) {
    {
        std::lock_guard lock(queues_[worker]);
        queues_[worker].tasks.push_back(task);
    }
    if (spinning_ == 0 && can_wake_one()) (sleeping_ > 0 ? woken_ : unparked_).notify_one();
}

std::optional<Task> WorkerPool::take(int worker, int max_level) {
    const int spawned = spawned_.load(std::memory_order_relaxed);
    for (int turn = 0; turn < spawned; ++turn) {
        Queue& queue = queues_[worker + turn < spawned ? worker + turn : worker + turn - spawned];
        if (queue.lowest_level.load(std::memory_order_relaxed) > max_level) continue;
        std::lock_guard lock(queue);
        const auto oldest = std::find_if(queue.tasks.begin(), queue.tasks.end(),
                                         [=](const Task& task) { return task.level <= max_level; });
        if (oldest == queue.tasks.end()) continue;
        const auto chosen = turn == 0 ? queue.tasks.end() - 1 : oldest;
        const Task task = *chosen;
        queue.tasks.erase(chosen);
        return task;
    }
    return std::nullopt;
}

void WorkerPool::Backoff::wait() {
    if (rounds_++ == 0) ++pool_.spinning_;
    mutator_.safepoint();
    if (cause_ == kHasNoTask && pool_.spare_cores() < 0) rounds_ += kSpins + kYields;
    if (rounds_ <= kSpins) return relax_processor();
    if (rounds_ <= kSpins + kYields) return std::this_thread::yield();
    rounds_ = std::min(rounds_, kSpins + kYields + kSleepDoublings);
    mutator_.outside([this] { sleep(); });
}

// A sleeping thread is woken by a new task, but not by the result that it waits for. It finds that
// when its sleep times out.
void WorkerPool::Backoff::sleep() {
    std::unique_lock lock(pool_.mutex_);
    if (pool_.stopped()) return;
    const auto time = kShortestSleep * (1 << (rounds_ - kSpins - kYields));
    --pool_.spinning_;
    if (cause_ == kAwaitsResult) {
        ++pool_.sleeping_;
        pool_.woken_.wait_for(lock, time);
        --pool_.sleeping_;
    } else {
        ++pool_.parked_;
        pool_.unparked_.wait_for(lock, time);
        while (pool_.spare_cores() <= 0 && !pool_.stopped()) pool_.unparked_.wait(lock);
        --pool_.parked_;
    }
    ++pool_.spinning_;
}

}  // namespace hashlife
