// The threads of one jump, and the work stealing by which they share its tasks.
//
// Each worker has a queue. It takes its own newest task if it has one, and otherwise steals another
// worker's oldest. While a worker waits for results at some level, it runs only tasks at or below
// that level. Those can only wait for lower levels still, so the threads can't deadlock.
//
// A jump starts with worker 0, the caller. The others are spawned one at a time as it proves long,
// and end with it. Where there are more workers than cores, one that has no task parks until a core
// is free, because a thread that is preempted holds up all those that wait for its results.
#pragma once

#include <list>
#include <optional>

#include "step/plan.hpp"

namespace hashlife {

// Windows that the jump has claimed, to compute. The arrays are the scratch of the task's maker.
struct Task {
    int level;
    Pace pace;
    std::span<const Quad> windows;
    Id* results;
    double share;                 // of the whole jump, for progress
    std::atomic<Id>* unfinished;  // counts the tasks that the maker waits for
};

// How many cores the process may use. Python knows of a container's quota, so it says.
void set_core_count(int cores);

class WorkerPool {
public:
    // Each thread that is spawned calls `run_worker` with its index.
    WorkerPool(int workers, int levels, std::function<void(int)> run_worker);
    ~WorkerPool() { stop(); }

    size_t size() const { return spawned_; }
    void spawn();
    void stop();
    bool stopped() const { return stopped_.load(std::memory_order_relaxed); }
    // While it is off, a spawned thread parks as soon as it has no task, as if there were one core.
    void set_sharing(bool on) {
        if (on != sharing_) sharing_ = on;
    }
    // Whether a task that was offered now would be taken at once.
    bool wants_tasks() const { return spinning_ > 0 || can_wake_one(); }

    void offer(int worker, const Task& task);
    std::optional<Task> take(int worker, int max_level);

    // A thread's time without work: it spins briefly, then yields, then sleeps.
    class Backoff {
    public:
        enum Cause { kAwaitsResult, kHasNoTask };

        Backoff(WorkerPool& pool, Mutator& mutator, Cause cause = kAwaitsResult)
            : pool_(pool), mutator_(mutator), cause_(cause) {}
        ~Backoff() { end(); }
        void wait();
        void end() {
            if (std::exchange(rounds_, 0) > 0) --pool_.spinning_;
        }

    private:
        void sleep();

        WorkerPool& pool_;
        Mutator& mutator_;
        const Cause cause_;
        int rounds_ = 0;
    };

private:
    struct alignas(64) Queue {
        std::atomic<bool> locked{false};               // guards `tasks`
        std::atomic<int> lowest_level{kMaxLevel + 1};  // lets thieves look without locking
        std::vector<Task> tasks;                       // levels never rise toward the back

        void lock();
        void unlock();
    };

    int spare_cores() const;
    bool can_wake_one() const { return sleeping_ > 0 || (parked_ > 0 && spare_cores() > 0); }

    const int levels_;
    const std::function<void(int)> run_worker_;
    std::vector<Queue> queues_;
    std::list<Thread> threads_;
    std::mutex mutex_;  // for the two below
    std::condition_variable woken_, unparked_;
    alignas(64) std::atomic<int> spawned_{1};
    std::atomic<bool> stopped_{false}, sharing_{true};
    std::atomic<int> sleeping_{0}, parked_{0};  // those that await a result, and those with no task
    alignas(64) std::atomic<int> spinning_{0};
};

}  // namespace hashlife
