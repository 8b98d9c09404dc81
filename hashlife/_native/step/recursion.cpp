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
// Past the base case, the time goes in the processor's cache misses. So the recursion takes a batch
// of windows at a time, which lets the store prefetch for all of them. Those batches are also the
// tasks that threads share.

#include <algorithm>

#include "step/jump.hpp"
#include "step/lean_cache.hpp"
#include "step/windows.hpp"

namespace hashlife {
namespace {

using Scratch = Mutator::Scratch;

// Smaller batches are done sooner than they are handed over: with 4 here, gotts-dots.mc took a
// quarter longer on two threads.
constexpr size_t kMinShared = 16, kMinSharedBaseCases = 8;

uint64_t occupied(std::span<const Quad> windows) {
    uint64_t bits = 0;
    for (size_t i = windows.size(); i-- > 0;) bits = 2 * bits + !windows[i].empty();
    return bits;
}

}  // namespace

// A subset of a batch, with a bit for each window.
struct Worker::Subset {
    static constexpr size_t kWords = kMaxBatch / 64;
    uint64_t words[kWords];

    template <class Visit>
    void for_each(size_t batch_size, Visit visit) const {
        for (size_t first = 0; first < batch_size; first += 64) {
            for_each_bit(words[first / 64], [&](size_t bit) { visit(first + bit); });
        }
    }
};

// The first lookup of some windows, of which there are `left` in all the rest of the batch.
[[gnu::always_inline]] inline ResultCache::Missing Worker::look_up(
    const ResultCache::Lookup& lookup, size_t left) {
    if (!cache_.is_in_nodes(lookup.key)) [[likely]]
        return cache_.look_up(lookup);
    std::fill_n(lookup.results, left, kEmpty);
    return look_up_in_nodes(mutator_, lookup, occupied(lookup.windows));
}

[[gnu::always_inline]] inline ResultCache::Missing Worker::look_up_again(
    const ResultCache::Lookup& lookup, uint64_t wanted) {
    return wanted && cache_.is_in_nodes(lookup.key) ? look_up_in_nodes(mutator_, lookup, wanted)
                                                    : cache_.look_up_again(lookup, wanted);
}

// ---- The recursion

void Worker::advance(int level, Pace pace, std::span<const Quad> windows, Id* results,
                     double share) {
    ResultCache::Lookup lookup{
        plan_.key(level, pace), level == kBaseLevel ? kLeaves : kNodes, jump_.claim, {}, nullptr};
    Subset waiting, claimed;
    lookups_ += windows.size();
    WorkerPool::Backoff backoff(jump_.pool, mutator_);
    // A window that is claimed already, in this batch or by another thread, waits for a later
    // round.
    for (bool first_round = true;; first_round = false) {
        size_t count = 0;
        uint64_t any_waiting = 0;
        for (size_t first = 0; first < windows.size(); first += 64) {
            lookup.windows = windows.subspan(first, std::min<size_t>(windows.size() - first, 64));
            lookup.results = results + first;
            const auto missing = first_round ? look_up(lookup, windows.size() - first)
                                             : look_up_again(lookup, waiting.words[first / 64]);
            claimed.words[first / 64] = missing.claimed;
            any_waiting |= waiting.words[first / 64] = missing.waiting;
            count += missing.claims;
            overflowed_ += missing.overflowed;
        }
        if (count > 0) {
            backoff.end();
            compute_claimed({level, pace, windows, results, std::exchange(share, 0), nullptr},
                            claimed, count);
        } else if (any_waiting) {
            help_or_wait(level, backoff);
        }
        if (!any_waiting) return report(share);
    }
}

[[gnu::always_inline]] inline void Worker::recurse(const Task& task) {
    const size_t count = task.windows.size();
    const Pace first_pace = plan_.first_half(task.level, task.pace);
    const Pace second_pace = plan_.second_half(task.level, task.pace);
    const double first_share = task.share * plan_.first_share(task.level, task.pace);

    Scratch scratch(mutator_);
    NineWindows nine(mutator_, scratch, task.windows, nodes_know_results(first_pace));
    if (cache_.is_lean()) note_uses_of_quarters(mutator_, task.windows);
    half_step(task.level - 1, first_pace, nine.unknown(), nine.results(), first_share);
    const std::span<Quad> four = nine.overlap_results(nodes_know_results(first_pace));
    half_step(task.level - 1, second_pace, four, nine.results(), task.share - first_share);
    mutator_.join_all({reinterpret_cast<const Quad*>(nine.results()), count}, task.results);
}

void Worker::compute(const Task& task) {
    const uint64_t misses_before = misses_;
    if (jump_.rework.is_on()) jump_.rework.add(mutator_, task.windows);
    if (task.level == jump_.rule.base_level) {
        const Scratch scratch(mutator_);
        jump_.rule.run_base(mutator_, task.windows, plan_.base_generations(task.pace), task.results,
                            workspace_);
        base_cases_ += task.windows.size();
        report(task.share);
    } else {
        recurse(task);
    }
    const Id key = plan_.key(task.level, task.pace);
    if (cache_.is_in_nodes(key)) {
        return publish_in_nodes(mutator_, key, task.level, task.windows, task.results);
    }
    const int cost =
        int(std::bit_width(misses_ - misses_before)) + 1 - int(std::bit_width(task.windows.size()));
    cache_.publish(key, task.windows, task.results, std::max(cost, 0));
}

inline void Worker::half_step(int level, Pace pace, std::span<Quad> windows, Id* results,
                              double share) {
    pace == Pace::still ? take_centres(mutator_, level, windows, results, workspace_)
                        : advance(level, pace, windows, results, share);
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
    count <= kMinGroup ? compute(task) : share_out(task);
    next = 0;
    claimed.for_each(batch.windows.size(), [&](size_t i) { batch.results[i] = results[next++]; });
}

// Computes a task in even parts, all but the first of which other threads may steal.
void Worker::share_out(const Task& task) {
    const size_t count = task.windows.size();
    const bool base = task.level == jump_.rule.base_level;
    size_t parts = (count + jump_.max_group - 1) / jump_.max_group;
    if (parts == 1 && count >= (base ? kMinSharedBaseCases : kMinShared) &&
        jump_.pool.wants_tasks())
        parts = 2;
    if (parts == 1) return compute(task);

    // The count lies in scratch, which outlives this frame if the jump fails. It is a reserved id.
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
