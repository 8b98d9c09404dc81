// The threads of one jump, and how they share its tasks.
//
// Each thread has a queue. It takes its own newest task, and else steals another's oldest. A thread
// that waits at some level runs only tasks at or below that level. Those wait only on lower levels
// still, so no cycle of waiting can form, and a thread never needs two frames for one level.
//
// A jump starts alone. Helpers are hired one at a time as it proves long, and end with it. Where
// there are more threads than cores, one that has no task parks until a core is free: a thread that
// is preempted holds up all those that wait for its nodes.
#pragma once

#include <list>
#include <optional>

#include "step/plan.hpp"

namespace hashlife {

// Nodes of one level to advance at one pace. The arrays belong to the thread that made the batch.
struct Batch {
    int level;
    Pace pace;
    const Id* nodes;
    const Id* holders;  // whose slots cache the results
    Id* results;
};

// Some members of a batch, whose slots the jump has claimed.
struct Task {
    Batch batch;
    std::span<const uint16_t> members;
    double share;  // of the whole jump, for progress
    std::atomic<int>* unfinished;
};

class Crew {
public:
    // `help(seat)` is the life of a helper thread.
    Crew(int seats, int levels, std::function<void(int)> help);
    ~Crew() { dismiss(); }

    void hire();
    void dismiss();
    bool dismissed() const { return dismissed_.load(std::memory_order_relaxed); }
    // Whether a task that was offered now would be taken at once.
    bool wants_tasks() const { return spinning_ > 0 || can_wake_one(); }

    void offer(int seat, const Task& task);
    std::optional<Task> take(int seat, int max_level);

    // A thread's time without work: it spins briefly, then yields, then sleeps.
    class Idleness {
    public:
        enum Cause { kAwaitsResult, kHasNoTask };

        Idleness(Crew& crew, Mutator& mutator, Cause cause = kAwaitsResult)
            : crew_(crew), mutator_(mutator), cause_(cause) {}
        ~Idleness() { end(); }
        void wait();
        void end() {
            if (std::exchange(rounds_, 0) > 0) --crew_.spinning_;
        }

    private:
        void sleep();

        Crew& crew_;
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
    const std::function<void(int)> help_;
    std::vector<Queue> queues_;
    std::list<Thread> helpers_;
    std::mutex mutex_;  // for the two below
    std::condition_variable woken_, unparked_;
    alignas(64) std::atomic<int> hired_{1};
    std::atomic<bool> dismissed_{false};
    std::atomic<int> sleeping_{0}, parked_{0};  // those that await a result, and those with no task
    alignas(64) std::atomic<int> spinning_{0};
};

}  // namespace hashlife
