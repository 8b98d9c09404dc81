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
#include "step/step.hpp"

#include <algorithm>
#include <memory>

#include "step/rework.hpp"
#include "step/workers.hpp"

namespace hashlife {
namespace {

using Scratch = Mutator::Scratch;

size_t knob3(const char* name, size_t usual) { return getenv(name) ? atoi(getenv(name)) : usual; }
const size_t kMinShared = knob3("KS", 16),
             kMinSharedBase = knob3("KB", 8);  // smaller batches are done sooner than handed over
const size_t kKeyCost = knob3("KY", 2);
constexpr uint64_t kMissesPerReview = 1024, kReviewsPerSpawn = 4;
constexpr double kProgressStep = 1e-5;
// What a thread needs beside its root stack: a workspace, and a stack frame for each level.
constexpr size_t kWorkerBytes = 96 << 10, kStackBytesPerLevel = 1024;
constexpr Id kUnknown = 1;  // a reserved id, in place of a result

// A subset of a batch, with a bit for each window.
struct Subset {
    static constexpr size_t kWords = kMaxBatch / 64;
    uint64_t words[kWords];

    template <class Visit>
    void for_each(size_t batch_size, Visit visit) const {
        for (size_t first = 0; first < batch_size; first += 64) {
            for_each_bit(words[first / 64], [&](size_t bit) { visit(first + bit); });
        }
    }
};

struct Jump {
    Call& call;
    const Rule& rule;
    const Plan plan;
    const int top_level;
    const Cached claim;
    std::vector<std::unique_ptr<Mutator>> mutators;  // their scratch outlives every thread
    ReworkMeter rework;
    WorkerPool pool;
};

class Worker {
public:
    Worker(Jump& jump, Mutator& mutator, int index);
    ~Worker();

    void advance(int level, Pace pace, std::span<const Quad> windows, Id* results, double share);
    void run_tasks_until_stopped();
    void review();

private:
    void compute(const Task& task);
    void recurse(const Task& task);
    void half_step(int level, Pace pace, std::span<Quad> windows, Id* results, double share);

    Quad* nine_windows(std::span<const Quad> parents, bool use_own_results, Id* corners,
                       Quad* nine);
    void fill_corners(std::span<const Quad> parents, bool keep_own_results, const Id* results,
                      Id* corners);
    void take_centres(int level, std::span<Quad> windows, Id* centres);

    bool is_main(Pace pace) const {
        return pace == Pace::full && cache_.main_key() == plan_.full_key();
    }
    void note_uses(std::span<const Id> squares);
    void note_cost(const Task& task, unsigned cost);

    void compute_claimed(Task batch, const Subset& claimed, size_t count);
    void share_out(const Task& task);
    void help_or_wait(int max_level, WorkerPool::Backoff& backoff);
    void report(double share);

    Jump& jump_;
    const Plan& plan_;
    Mutator& mutator_;
    ResultCache& cache_;
    const int index_;
    uint64_t lookups_ = 0, misses_ = 0, reviewed_misses_ = 0, reviews_ = 0, overflowed_ = 0;
    double unreported_ = 0;
    Workspace workspace_;
};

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
            const auto missing = first_round
                                     ? cache_.look_up(lookup)
                                     : cache_.look_up_again(lookup, waiting.words[first / 64]);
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
    const int below = task.level - 1;
    const Pace first_pace = plan_.first_half(task.level, task.pace);
    const double first_share = task.share * plan_.first_share(task.level, task.pace);

    Scratch scratch(mutator_);
    Id* const corners = scratch.take<Id>(4 * count);
    Quad* const windows = scratch.take<Quad>(9 * count + 3);
    Quad* const end = nine_windows(task.windows, is_main(first_pace), corners, windows);
    const size_t padded = round_up(end - windows, 4);
    end[0] = end[1] = end[2] = {};
    scratch.trim(windows + padded);
    Id* const results = scratch.take<Id>(padded);
    std::fill_n(results + padded - 4, 4, kEmpty);
    half_step(below, first_pace, {windows, end}, results, first_share);
    if (size_t(end - windows) > 5 * count) {
        fill_corners(task.windows, is_main(first_pace), results + 5 * count, corners);
    }
    if (mutator_.store.tracks_usage())
        note_uses({corners, 4 * count}), note_uses({results, 5 * count});

    for (size_t i = 0; i < count; ++i) {
        const Id *const corner = corners + 4 * i, *const cross = results + 5 * i;
        const Id north = cross[0], west = cross[1], middle = cross[2], east = cross[3],
                 south = cross[4];
        windows[4 * i] = {corner[0], north, west, middle};
        windows[4 * i + 1] = {north, corner[1], middle, east};
        windows[4 * i + 2] = {west, middle, corner[2], south};
        windows[4 * i + 3] = {middle, east, south, corner[3]};
    }
    half_step(below, plan_.second_half(task.level, task.pace), {windows, 4 * count}, results,
              task.share - first_share);
    if (mutator_.store.tracks_usage()) note_uses({results, 4 * count});
    mutator_.join_all({reinterpret_cast<const Quad*>(results), count}, task.results);
}

void Worker::compute(const Task& task) {
    const uint64_t misses_before = misses_;
    if (jump_.rework.is_on()) jump_.rework.add(mutator_, task.windows);
    if (task.level == jump_.rule.base_level) {
        const Scratch scratch(mutator_);
        jump_.rule.run_base(mutator_, task.windows, plan_.base_generations(task.pace), task.results,
                            workspace_);
        report(task.share);
    } else {
        recurse(task);
    }
    const int cost = std::max(
        int(std::bit_width(misses_ - misses_before)) - int(std::bit_width(task.windows.size())) + 1,
        0);
    cache_.publish(plan_.key(task.level, task.pace), task.windows, task.results, cost);
    if (mutator_.store.tracks_usage()) note_cost(task, cost);
}

inline void Worker::half_step(int level, Pace pace, std::span<Quad> windows, Id* results,
                              double share) {
    pace == Pace::still ? take_centres(level, windows, results)
                        : advance(level, pace, windows, results, share);
}

// ---- Geometry

// Writes the five windows of each parent that make a cross, and returns their end. The four corner
// windows are the parent's own quarters, which usually know their results; those go in `corners`.
// For the others, that gets kUnknown, and their windows are added after all the crosses.
inline Quad* Worker::nine_windows(std::span<const Quad> parents, bool use_own_results, Id* corners,
                                  Quad* cross) {
    Node* const nodes = &mutator_.node(kEmpty);
    for (const Quad& parent : parents) {
        for (Id quarter : parent.ids()) prefetch_whole(nodes[quarter]);
    }
    Quad* end = cross + 5 * parents.size();
    for (const Quad parent : parents) {
        const Quad nw = nodes[parent.nw].quad, ne = nodes[parent.ne].quad;
        const Quad sw = nodes[parent.sw].quad, se = nodes[parent.se].quad;
        *cross++ = {nw.ne, ne.nw, nw.se, ne.sw};
        *cross++ = {nw.sw, nw.se, sw.nw, sw.ne};
        *cross++ = {nw.se, ne.sw, sw.ne, se.nw};
        *cross++ = {ne.sw, ne.se, se.nw, se.ne};
        *cross++ = {sw.ne, se.nw, sw.se, se.sw};
#pragma GCC unroll 4
        for (Id quarter : parent.ids()) {
            const Cached own = nodes[quarter].result.load(std::memory_order_acquire);
            if (use_own_results && is_result(own)) [[likely]] {
                *corners++ = result_of(own);
            } else {
                *corners++ = kUnknown;
                *end++ = nodes[quarter].quad;
            }
        }
    }
    return end;
}

void Worker::fill_corners(std::span<const Quad> parents, bool keep_own_results, const Id* results,
                          Id* corners) {
    const Id* const quarters = &parents.front().nw;
    for (size_t i = 0; i < 4 * parents.size(); ++i) {
        if (corners[i] != kUnknown) continue;
        corners[i] = *results++;
        if (!keep_own_results) continue;
        mutator_.node(quarters[i])
            .result.store(cached_result(corners[i]), std::memory_order_release);
    }
}

Quad inner_quarters(const Mutator& mutator, const Quad& quad) {
    return {mutator.quad(quad.nw).se, mutator.quad(quad.ne).sw, mutator.quad(quad.sw).ne,
            mutator.quad(quad.se).nw};
}

Leaf centre_of(const Window& window) {
    constexpr int kHalf = kLeafSide / 2;
    Leaf centre;
#pragma GCC unroll 16
    for (int y = 0; y < kHalf; ++y) {
        centre.row(y) = window.nw->row(kHalf + y) >> kHalf | window.ne->row(kHalf + y) << kHalf;
        centre.row(kHalf + y) = window.sw->row(y) >> kHalf | window.se->row(y) << kHalf;
    }
    return centre;
}

// A half-step of no generations.
[[gnu::noinline]] void Worker::take_centres(int level, std::span<Quad> windows, Id* centres) {
    std::fill_n(centres, windows.size(), kEmpty);
    if (level == kBaseLevel) {
        Leaf* const leaves = workspace_.centres_for(windows.size());
        for (size_t i = 0; i < windows.size(); ++i)
            leaves[i] = centre_of(window_of(mutator_, windows[i]));
        mutator_.intern_all({leaves, windows.size()}, centres);
    } else {
        for (Quad& window : windows) window = inner_quarters(mutator_, window);
        mutator_.join_all(windows, centres);
    }
}

// ---- What the collector goes by

void Worker::note_uses(std::span<const Id> squares) {
    const unsigned now = mutator_.store.clock();
    for (Id id : squares) {
        std::atomic<Usage>& stored = mutator_.store.arena.usage(id);
        const Usage usage = stored.load(std::memory_order_relaxed);
        if (usage.age(now) > 0) stored.store(usage.used_at(now), std::memory_order_relaxed);
    }
}

// A result can only be found again while its window's quarters live, so they share its cost.
void Worker::note_cost(const Task& task, unsigned cost) {
    if (cost < kKeyCost) return;
    const unsigned now = mutator_.store.clock();
    const auto note = [&](Id id) {
        std::atomic<Usage>& stored = mutator_.store.arena.usage(id);
        const Usage usage = stored.load(std::memory_order_relaxed);
        if (usage.cost() < cost) stored.store(usage.costing(cost, now), std::memory_order_relaxed);
    };
    for (size_t i = 0; i < task.windows.size(); ++i) {
        note(task.results[i]);
        for (Id quarter : task.windows[i].ids()) note(quarter);
    }
}

// ---- Threads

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
    count < std::min(kMinShared, kMinSharedBase) ? compute(task) : share_out(task);
    next = 0;
    claimed.for_each(batch.windows.size(), [&](size_t i) { batch.results[i] = results[next++]; });
}

// Computes a task in even parts, all but the first of which other threads may steal.
void Worker::share_out(const Task& task) {
    const size_t count = task.windows.size();
    const bool base = task.level == jump_.rule.base_level;
    size_t parts = (count + kMaxGroup - 1) / kMaxGroup;
    if (parts == 1 && count >= (base ? kMinSharedBase : kMinShared) && jump_.pool.wants_tasks())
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

// ---- Housekeeping

// What is too slow to do for each batch.
[[gnu::noinline]] void Worker::review() {
    Store& store = mutator_.store;
    const uint64_t misses = misses_ - std::exchange(reviewed_misses_, misses_);
    if (!store.count_overflow(std::exchange(overflowed_, 0))) mutator_.make_room(std::nullopt);
    if (store.should_become_main(plan_.full_key(), misses)) {
        mutator_.run(cache_.change_main_rule(plan_.full_key()));
    }
    jump_.rework.review(mutator_, misses);

    // A new thread may come to need as much as this one has, and threads get a fifth of the budget.
    if (index_ == 0 && misses >= kMissesPerReview && ++reviews_ % kReviewsPerSpawn == 0 &&
        (jump_.pool.size() + 1) * mutator_.charged_bytes() <= store.budget() / 5) {
        jump_.pool.spawn();
    }
}

void Worker::report(double share) {
    unreported_ += share;
    if (unreported_ < kProgressStep) return;
    double done = jump_.call.fraction_done.load();
    while (!jump_.call.fraction_done.compare_exchange_weak(done, done + unreported_)) {
    }
    unreported_ = 0;
}

Worker::Worker(Jump& jump, Mutator& mutator, int index)
    : jump_(jump), plan_(jump.plan), mutator_(mutator), cache_(mutator.store.cache), index_(index) {
    mutator.charge(kWorkerBytes + kStackBytesPerLevel * jump.top_level);
}

Worker::~Worker() {
    mutator_.store.cache_hits += lookups_ - std::min(lookups_, misses_);
    mutator_.store.cache_misses += misses_;
}

// Runs one thread's part. A failure is recorded before this thread lets a collection start, so the
// others stop before they could read the scratch that it no longer roots.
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

// A number that no claim in the cache has. When they run out, a collection clears all claims.
Cached new_claim(Mutator& mutator) {
    static std::atomic<uint64_t> jumps{0};
    const uint64_t jump = jumps++;
    if (jump > 0 && jump % (kLastClaim - 1) == 0) {
        while (!mutator.run(mutator.store.collect_all())) {
        }
    }
    return Cached(jump % (kLastClaim - 1) + 1);
}

// ---- The whole plane

Square pad(Mutator& mutator, Square square) {
    const Quad quad = mutator.quad(square.id);
    const Quad corners[4] = {{kEmpty, kEmpty, kEmpty, quad.nw},
                             {kEmpty, kEmpty, quad.ne, kEmpty},
                             {kEmpty, quad.sw, kEmpty, kEmpty},
                             {quad.se, kEmpty, kEmpty, kEmpty}};
    return {mutator.join({mutator.join(corners[0]), mutator.join(corners[1]),
                          mutator.join(corners[2]), mutator.join(corners[3])}),
            square.level + 1};
}

Square trim(Mutator& mutator, Quad quad, int level) {
    for (; level > kBaseLevel; --level) {
        const Quad inner = inner_quarters(mutator, quad);
        if (mutator.quad(quad.nw) != Quad{kEmpty, kEmpty, kEmpty, inner.nw} ||
            mutator.quad(quad.ne) != Quad{kEmpty, kEmpty, inner.ne, kEmpty} ||
            mutator.quad(quad.sw) != Quad{kEmpty, inner.sw, kEmpty, kEmpty} ||
            mutator.quad(quad.se) != Quad{inner.se, kEmpty, kEmpty, kEmpty}) {
            break;
        }
        quad = inner;
    }
    return {mutator.join(quad), level};
}

}  // namespace

// With the cells in the central quarter of the top square, and at most an eighth of its side to
// travel at the speed of light, they stay inside its result.
int levels_to_advance(Square square, const Rule& rule, BigNumber generations) {
    const int slowness = rule.base_level - rule.base_step_log2;
    return std::max(
        {square.level + 2, generations.bit_length() + slowness + 1, rule.base_level + 1});
}

Square advance(Mutator& mutator, Square square, const Rule& rule, BigNumber generations,
               int threads) {
    const int level = levels_to_advance(square, rule, generations);
    while (square.level < level) square = pad(mutator, square);
    Jump jump{mutator.call,
              rule,
              Plan(mutator, rule, generations, level),
              level,
              new_claim(mutator),
              std::vector<std::unique_ptr<Mutator>>(threads),
              {},
              WorkerPool(threads, level, [&](int index) { run_spawned_worker(jump, index); })};
    const Scratch scratch(mutator, 4);
    const Quad top[4] = {mutator.quad(square.id)};
    Id* const result = scratch.data();
    work_on(jump, mutator, 0, [&](Worker& worker) {
        worker.advance(level, Pace::partial, {top, 1}, result, 1);
        worker.review();
    });
    // Outside, since a worker may be waiting for maintenance that waits for this thread.
    mutator.leave();
    jump.pool.stop();
    mutator.enter();
    return trim(mutator, mutator.quad(*result), level - 1);
}

}  // namespace hashlife
