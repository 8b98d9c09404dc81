#include "step/crew.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr int kSpins = 64, kYields = 256;  // together about 0.1 ms
constexpr std::chrono::microseconds kShortestSleep{50};
constexpr int kSleepDoublings = 6;
// With 8 threads on 2 cores, the suite took 1.4 times as long as with 2 when none was parked.
const int kCores = std::max(int(std::thread::hardware_concurrency()), 2);

}  // namespace

void Crew::Queue::lock() {
    for (int tries = 0; locked.exchange(true, std::memory_order_acquire); ++tries) {
        tries < kSpins ? relax_processor() : std::this_thread::yield();
    }
}

void Crew::Queue::unlock() {
    lowest_level.store(tasks.empty() ? kMaxLevel + 1 : tasks.back().batch.level,
                       std::memory_order_relaxed);
    locked.store(false, std::memory_order_release);
}

Crew::Crew(int seats, int levels, std::function<void(int)> help)
    : levels_(levels), help_(std::move(help)), queues_(seats) {}

int Crew::spare_cores() const { return kCores - (hired_ - parked_); }

void Crew::hire() {
    const int seat = hired_;
    if (seat == int(queues_.size())) return;
    ++hired_;
    try {
        helpers_.emplace_back(levels_, [this, seat] { help_(seat); });
    } catch (const std::bad_alloc&) {
        // The system has no thread to spare, and the jump does without.
    }
}

void Crew::dismiss() {
    if (helpers_.empty()) return;
    {
        std::lock_guard lock(mutex_);
        dismissed_ = true;
    }
    woken_.notify_all();
    unparked_.notify_all();
    helpers_.clear();
}

void Crew::offer(int seat, const Task& task) {
    {
        std::lock_guard lock(queues_[seat]);
        queues_[seat].tasks.push_back(task);
    }
    if (spinning_ == 0 && can_wake_one()) (sleeping_ > 0 ? woken_ : unparked_).notify_one();
}

std::optional<Task> Crew::take(int seat, int max_level) {
    const int hired = hired_.load(std::memory_order_relaxed);
    for (int turn = 0; turn < hired; ++turn) {
        Queue& queue = queues_[seat + turn < hired ? seat + turn : seat + turn - hired];
        if (queue.lowest_level.load(std::memory_order_relaxed) > max_level) continue;
        std::lock_guard lock(queue);
        const auto oldest = std::ranges::find_if(
            queue.tasks, [=](const Task& task) { return task.batch.level <= max_level; });
        if (oldest == queue.tasks.end()) continue;
        const auto chosen = turn == 0 ? queue.tasks.end() - 1 : oldest;
        const Task task = *chosen;
        queue.tasks.erase(chosen);
        return task;
    }
    return std::nullopt;
}

void Crew::Idleness::wait() {
    if (rounds_++ == 0) ++crew_.spinning_;
    mutator_.safepoint();
    if (cause_ == kHasNoTask && crew_.spare_cores() < 0) rounds_ += kSpins + kYields;
    if (rounds_ <= kSpins) return relax_processor();
    if (rounds_ <= kSpins + kYields) return std::this_thread::yield();
    rounds_ = std::min(rounds_, kSpins + kYields + kSleepDoublings);
    mutator_.outside([this] { sleep(); });
}

// Only new tasks wake a sleeper. A result that it waits for is found when its time is up.
void Crew::Idleness::sleep() {
    std::unique_lock lock(crew_.mutex_);
    if (crew_.dismissed()) return;
    const auto time = kShortestSleep * (1 << (rounds_ - kSpins - kYields));
    --crew_.spinning_;
    if (cause_ == kAwaitsResult) {
        ++crew_.sleeping_;
        crew_.woken_.wait_for(lock, time);
        --crew_.sleeping_;
    } else {
        ++crew_.parked_;
        crew_.unparked_.wait_for(lock, time);
        while (crew_.spare_cores() <= 0 && !crew_.dismissed()) crew_.unparked_.wait(lock);
        --crew_.parked_;
    }
    ++crew_.spinning_;
}

}  // namespace hashlife
