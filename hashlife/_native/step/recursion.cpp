// The HashLife recursion. To advance a window: if its result is cached, that is all. If it is
// small, run the rule's base case. Otherwise take its nine overlapping windows of half the size and
// advance those. Their results overlap in four windows; advance those; and join the four results.
//
//     +---+---+---+---+
//     |   |   |   |   |         +---+---+---+
//     +---0---1---2---+         | 0 | 1 | 2 |         +---+---+
//     |   |   |   |   |         +---a---b---+         | a | b |
//     +---3---4---5---+   ->    | 3 | 4 | 5 |   ->    +---+---+
//     |   |   |   |   |         +---c---d---+         | c | d |
//     +---6---7---8---+         | 6 | 7 | 8 |         +---+---+
//     |   |   |   |   |         +---+---+---+
//     +---+---+---+---+
//
// Only the joined result becomes a node. The thirteen windows are just four ids each.
//
// There is one more case than in the textbook. A window that holds only traffic in separate lanes
// may be answered by copying; see streams.hpp.
//
// Past the base case, the time goes in the processor's cache misses. So the recursion takes a batch
// of windows at a time, which lets the store prefetch for all of them. Those batches are also the
// tasks that threads share.

#include <algorithm>

#include "step/jump.hpp"
#include "step/questions.hpp"
#include "step/windows.hpp"

namespace hashlife {
namespace {

using Scratch = Mutator::Scratch;

// Smaller batches take less time to compute than to hand to another thread: with 4 here,
// gotts-dots.mc took a quarter longer on two cores that share no cache. But at the levels where
// streams are copied, a window stands for dozens of others, so there even two are shared.
constexpr size_t kMinShared = 12, kMinSharedBaseCases = 4;

}  // namespace

// ---- The recursion

void Worker::advance(int level, Pace pace, std::span<const Quad> windows, Id* results,
                     double share) {
    const Questions questions = questions_for(level, pace, windows);
    ResultCache::Missing missing;
    lookups_ += windows.size();
    WorkerPool::Backoff backoff(jump_.pool, mutator_);
    // A window may be claimed already, by another thread or by an earlier copy of it in this batch.
    // It is then looked up again in a later round.
    for (bool again = false;; again = true) {
        const size_t count = look_up(mutator_, questions, again, jump_.claim, results, missing);
        if (count > 0) {
            backoff.end();
            compute_claimed({level, pace, windows, results, std::exchange(share, 0), nullptr},
                            missing.claimed, count);
        } else if (missing.waiting.any) {
            help_or_wait(level, backoff);
        }
        if (!missing.waiting.any) return report(share);
    }
}

[[gnu::always_inline]] inline void Worker::recurse(const Task& task) {
    const size_t count = task.windows.size();
    const Pace first_pace = plan_.first_half(task.level, task.pace);
    const Pace second_pace = plan_.second_half(task.level, task.pace);
    const double first_share = task.share * plan_.first_share(task.level, task.pace);

    Scratch scratch(mutator_);
    NineWindows nine(mutator_, scratch, task.windows, nodes_know_results(first_pace));
    half_step(task.level - 1, first_pace, nine.unknown(), nine.results(), first_share);
    const std::span<Quad> four = nine.overlap_results(nodes_know_results(first_pace));
    half_step(task.level - 1, second_pace, four, nine.results(), task.share - first_share);
    mutator_.join_all({reinterpret_cast<const Quad*>(nine.results()), count}, task.results);
}

void Worker::compute(const Task& task) {
    if (jump_.rework.is_on()) jump_.rework.add(mutator_, task.windows);
    policy_.count_windows(task.level, task.pace, task.windows.size());
    if (task.level == jump_.rule.base_level) {
        base_cases_ += task.windows.size();
        const Scratch scratch(mutator_);
        jump_.rule.run_base(mutator_, task.windows, plan_.base_generations(task.pace), task.results,
                            workspace_);
        report(task.share);
    } else if (policy_.action_at(task.level, task.pace) != StreamPolicy::kRecurse) {
        copy_or_recurse(task);
    } else {
        recurse(task);
    }
    publish(mutator_, questions_for(task.level, task.pace, task.windows), task.results);
}

inline void Worker::half_step(int level, Pace pace, std::span<Quad> windows, Id* results,
                              double share) {
    pace == Pace::still ? take_centres(mutator_, level, windows, results, workspace_)
                        : advance(level, pace, windows, results, share);
}

// ---- Opposing streams

[[gnu::noinline]] void Worker::copy_or_recurse(const Task& task) {
    const size_t size = task.windows.size();
    if (policy_.action_at(task.level, task.pace) == StreamPolicy::kProbe) {
        const Quad& any_window = task.windows[lookups_ % size];
        policy_.count_probe(streams_->probe(task.level, any_window, policy_.probe_allowance()));
        return recurse(task);
    }
    const auto [left, opposing] = streams_->copy_traffic(task.level, task.windows, task.results);
    policy_.count_tries(size, opposing);
    Scratch results(mutator_, size);
    Quad* const windows = results.take<Quad>(size);
    const size_t count = left.gather(task.windows, windows);
    results.trim(windows + count);
    mutator_.store.windows_copied += size - count;
    if (count == 0) return report(task.share);
    recurse({task.level, task.pace, {windows, count}, results.data(), task.share, nullptr});
    left.scatter(size, results.data(), task.results);
}

// ---- Sharing among threads

// Gathers the claimed windows of a batch, computes them, and scatters their results.
inline void Worker::compute_claimed(Task batch, const Subset& claimed, size_t count) {
    Scratch scratch(mutator_);
    Quad* const windows = scratch.take<Quad>(count);
    Id* const results = scratch.take<Id>(count);
    size_t next = 0;
    claimed.for_each(batch.windows.size(), [&](size_t i) {
        results[next] = kEmpty;
        windows[next++] = batch.windows[i];
    });
    misses_ += count;
    if (misses_ - reviewed_misses_ >= kMissesPerReview) review();

    const Task task{batch.level, batch.pace, {windows, count}, results, batch.share, nullptr};
    count <= kMinGroup && !is_copying(task) ? compute(task) : share_out(task);
    next = 0;
    claimed.for_each(batch.windows.size(), [&](size_t i) { batch.results[i] = results[next++]; });
}

// Computes a task in even parts, all but the first of which other threads may steal.
void Worker::share_out(const Task& task) {
    const size_t count = task.windows.size();
    const size_t fewest_shared = is_copying(task)                      ? 2
                                 : task.level == jump_.rule.base_level ? kMinSharedBaseCases
                                                                       : kMinShared;
    size_t parts = (count + jump_.max_group - 1) / jump_.max_group;
    if (parts == 1 && count >= fewest_shared && jump_.pool.wants_tasks()) parts = 2;
    if (parts == 1) return compute(task);

    // The count of unfinished parts lies in scratch rather than on the stack, because other threads
    // may still use it after a failure has unwound this frame. It is small enough to pass for a
    // reserved id, which the collector ignores.
    Scratch scratch(mutator_);
    auto* const unfinished = new (scratch.take<Id>(1)) std::atomic<Id>(Id(parts - 1));
    const auto part = [&](size_t index) {
        const size_t first = count * index / parts, last = count * (index + 1) / parts;
        return Task{task.level,
                    task.pace,
                    task.windows.subspan(first, last - first),
                    task.results + first,
                    task.share / double(parts),
                    unfinished};
    };
    for (size_t index = parts - 1; index > 0; --index) jump_.pool.offer(index_, part(index));
    compute(part(0));
    WorkerPool::Backoff backoff(jump_.pool, mutator_);
    while (unfinished->load(std::memory_order_acquire) > 0) help_or_wait(task.level, backoff);
}

void Worker::help_or_wait(int max_level, WorkerPool::Backoff& backoff) {
    const std::optional<Task> task = jump_.pool.take(index_, max_level);
    if (!task) return backoff.wait();
    backoff.end();
    compute(*task);
    task->unfinished->fetch_sub(1, std::memory_order_release);
}

void Worker::run_tasks_until_stopped() {
    WorkerPool::Backoff backoff(jump_.pool, mutator_, WorkerPool::Backoff::kHasNoTask);
    while (!jump_.pool.stopped()) help_or_wait(jump_.top_level, backoff);
}

}  // namespace hashlife
