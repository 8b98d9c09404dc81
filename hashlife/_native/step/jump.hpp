// One jump: what all its threads share, and each thread's part in it, a Worker. recursion.cpp has
// the recursion itself, and jump.cpp the housekeeping round it.
#pragma once

#include <memory>

#include "step/rework.hpp"
#include "step/sharing_trial.hpp"
#include "step/stream_policy.hpp"
#include "step/worker_pool.hpp"

namespace hashlife {

constexpr size_t kMinGroup = 3;
constexpr uint64_t kMissesPerReview = 1024;

struct Jump {
    Jump(Mutator& mutator, const Rule& rule, BigNumber generations, int top_level, int threads);

    // Returns the result of a window of the top level. It must be rooted before the next safepoint.
    Id run(Mutator& mutator, const Quad& top);

    Call& call;
    const Rule& rule;
    const Plan plan;
    const int top_level;
    const size_t max_group;  // the most windows that are computed together
    const Cached claim;
    // These belong to the jump, so that one thread's scratch stays valid while others may read it.
    std::vector<std::unique_ptr<Mutator>> mutators;
    ReworkMeter rework;
    StreamPolicy::Shared stream_findings;
    std::atomic<uint64_t> windows_computed{0}, base_cases{0};
    SharingTrial sharing_trial;  // only the first thread uses it
    WorkerPool pool;
};

class Worker {
public:
    Worker(Jump& jump, Mutator& mutator, int index);
    ~Worker();

    // `share` is this part of the whole jump, for progress.
    void advance(int level, Pace pace, std::span<const Quad> windows, Id* results, double share);
    void run_tasks_until_stopped();
    // Does what is too slow to do for each batch: tells the store of the work, and spawns threads.
    void review();

private:
    void compute(const Task& task);
    void recurse(const Task& task);
    void copy_or_recurse(const Task& task);
    void half_step(int level, Pace pace, std::span<Quad> windows, Id* results, double share);

    Questions questions_for(int level, Pace pace, std::span<const Quad> windows) const {
        return {plan_.key(level, pace), level == kBaseLevel ? kLeaves : kNodes, windows,
                uint16_t(level - jump_.rule.base_level)};
    }
    bool nodes_know_results(Pace pace) const {
        return pace == Pace::full && cache_.main_key() == plan_.full_key();
    }

    bool is_copying(const Task& task) const {
        return policy_.action_at(task.level, task.pace) == StreamPolicy::kCopy;
    }

    void compute_claimed(Task batch, const Subset& claimed, size_t count);
    void share_out(const Task& task);
    void help_or_wait(int max_level, WorkerPool::Backoff& backoff);

    void report(double share) {
        constexpr double kProgressStep = 1e-5;
        if ((unreported_ += share) >= kProgressStep) report_now();
    }
    void report_now();
    void review_threads();

    Jump& jump_;
    const Plan& plan_;
    Mutator& mutator_;
    ResultCache& cache_;
    const int index_;
    uint64_t lookups_ = 0, misses_ = 0, base_cases_ = 0, reviewed_misses_ = 0, reviews_ = 0;
    double unreported_ = 0;
    Workspace workspace_;
    std::optional<StreamCopier> streams_;  // for a two-state rule only
    StreamPolicy policy_;
};

}  // namespace hashlife
