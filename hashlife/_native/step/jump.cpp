#include "step/jump.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr uint64_t kReviewsPerSpawn = 4;  // about ten times what starting a thread costs
constexpr uint64_t kReviewsPerSpell = 8;  // about 2 ms; see sharing_trial.hpp
constexpr double kManyBaseCases = 0.4;    // as a share of all windows; see `ranks_by_height`
// What a thread needs beside its root stack: a workspace, and a stack frame for each level.
constexpr size_t kWorkerBytes = 96 << 10, kStackBytesPerLevel = 1280;
constexpr size_t kScratchBytesPerWindow = 256;

// Every level holds a group of windows in scratch, so a deep jump in little memory takes fewer.
size_t max_group_for(int levels, size_t budget) {
    return std::clamp(budget / 10 / kScratchBytesPerWindow / levels, kMinGroup, kMaxGroup);
}

// Returns the number with which a new jump marks its claims; no claim in the cache may have it
// already. The numbers go round, and before any is used again a collection clears all old claims.
Cached new_claim(Mutator& mutator) {
    static std::atomic<uint64_t> jumps{0}, rounds_cleared{0};
    const uint64_t jump = jumps++, round = jump / (kLastClaim - 1);
    while (rounds_cleared < round) {
        if (mutator.run(mutator.store.collect_all())) rounds_cleared = round;
    }
    return Cached(jump % (kLastClaim - 1) + 1);
}

// Runs one thread's part of the jump. If it fails, the failure is recorded before this thread lets
// a collection start. The other threads then stop at their next safepoint, and so never read ids in
// this thread's scratch that the collection has freed.
template <class Part>
void work_on(Jump& jump, Mutator& mutator, int index, Part part) {
    try {
        Worker worker(jump, mutator, index);
        part(worker);
    } catch (...) {
        jump.call.fail(std::current_exception());
    }
}

void run_spawned_worker(Jump& jump, int index) {
    try {
        jump.mutators[index] = std::make_unique<Mutator>(jump.call);
    } catch (...) {
        return;  // the call has failed already, or can do without this thread
    }
    work_on(jump, *jump.mutators[index], index,
            [](Worker& worker) { worker.run_tasks_until_stopped(); });
    jump.mutators[index]->leave();
}

}  // namespace

Jump::Jump(Mutator& mutator, const Rule& rule, BigNumber generations, int top_level, int threads)
    : call(mutator.call),
      rule(rule),
      plan(mutator, rule, generations, top_level),
      top_level(top_level),
      max_group(max_group_for(top_level, mutator.store.budget())),
      claim(new_claim(mutator)),
      mutators(threads),
      rework(mutator.store),
      pool(threads, top_level, [this](int index) { run_spawned_worker(*this, index); }) {}

Id Jump::run(Mutator& mutator, const Quad& top) {
    const Mutator::Scratch result(mutator, 1);
    work_on(*this, mutator, 0, [&](Worker& worker) {
        worker.review();  // the first rule to run becomes the main one
        worker.advance(top_level, Pace::partial, {&top, 1}, result.data(), 1);
        worker.review();
    });
    // Wait for the workers from outside the store. One of them may be waiting for maintenance,
    // which can't start while this thread is inside.
    mutator.leave();
    pool.stop();
    mutator.enter();
    return *result.data();
}

[[gnu::noinline]] void Worker::review() {
    Store& store = mutator_.store;
    const uint64_t misses = misses_ - std::exchange(reviewed_misses_, misses_);
    if (store.should_become_main(plan_.full_key(), misses)) {
        mutator_.run(cache_.change_main_key(plan_.full_key()));
    }
    if (!store.count_entries(misses)) mutator_.make_room(std::nullopt);
    jump_.rework.review(mutator_, misses);
    if (misses < kMissesPerReview) return;
    policy_.review();
    const uint64_t windows = jump_.windows_computed += misses;
    const uint64_t base_cases = jump_.base_cases += std::exchange(base_cases_, 0);
    cache_.table.rank_by_height(double(base_cases) > kManyBaseCases * double(windows));
    if (index_ == 0) review_threads();
}

void Worker::review_threads() {
    // A new thread may come to need as much as this one has, and threads get a fifth of the budget.
    if (++reviews_ % kReviewsPerSpawn == 0 &&
        (jump_.pool.size() + 1) * mutator_.charged_bytes() <= mutator_.store.budget() / 5) {
        jump_.pool.spawn();
    }
    if (reviews_ % kReviewsPerSpell == 0 && jump_.pool.size() > 1) {
        const std::chrono::duration<double> now =
            std::chrono::steady_clock::now().time_since_epoch();
        jump_.pool.set_sharing(
            jump_.sharing_trial.next_spell({misses_, jump_.windows_computed, now.count()}));
    }
}

void Worker::report_now() {
    double done = jump_.call.fraction_done.load();
    while (!jump_.call.fraction_done.compare_exchange_weak(done, done + unreported_)) {
    }
    unreported_ = 0;
}

Worker::Worker(Jump& jump, Mutator& mutator, int index)
    : jump_(jump),
      plan_(jump.plan),
      mutator_(mutator),
      cache_(mutator.store.cache),
      index_(index),
      policy_(jump.stream_findings, dynamic_cast<const TwoStateRule*>(&jump.rule)) {
    if (auto* rule = dynamic_cast<const TwoStateRule*>(&jump.rule))
        streams_.emplace(mutator, *rule, plan_.full_key(), jump.claim, workspace_);
    mutator.charge(kWorkerBytes + kStackBytesPerLevel * jump.top_level);
}

Worker::~Worker() {
    mutator_.store.cache_hits += lookups_ - std::min(lookups_, misses_);
    mutator_.store.cache_misses += misses_;
}

}  // namespace hashlife
