// HashLife. To advance a node: if its result is cached, that is all. If it is four leaves, run the
// kernel. Otherwise take its nine overlapping squares of half the size and advance those; their
// results overlap in four squares; advance those; and join the four results.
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
// Past the kernel, the time goes in cache misses. So the recursion takes several nodes at a time,
// which lets the store prefetch for all of them. Those groups are also the tasks that threads
// share.
#include "step/step.hpp"

#include <algorithm>
#include <memory>

#include "step/crew.hpp"
#include "store/usage.hpp"

namespace hashlife {
namespace {

constexpr size_t kMaxGroup = kMaxBatch / 9;
constexpr size_t kScratchPerLevel = kMaxBatch + (9 + 9 + 4 + 4 + 1) * kMaxGroup;
constexpr size_t kMinSharedBaseCases = 8;  // fewer are done sooner than handed over
constexpr uint64_t kMissesPerHire = 2048;  // about ten times what starting a thread costs
constexpr double kProgressStep = 1e-5;

// What a thread needs at one level. Other threads use it too, through the tasks that they steal.
struct alignas(64) Frame {
    std::atomic<int> unfinished;
    Members waiting;
    uint16_t claimed[kMaxBatch];
};

struct Jump;

class Worker {
public:
    Worker(Jump& jump, Mutator& mutator, int seat);
    ~Worker();

    void advance(int level, Pace pace, std::span<const Id> nodes, Id* results, double share);
    void help_until_dismissed();

private:
    void compute(const Task& task);
    void half_step(int level, Pace pace, size_t count, Id* squares, Id* results, double share);

    void nine_squares(const Task& task, Id* squares);
    void four_squares(size_t count, const Id* nine);
    void take_centres(int level, size_t count, Id* centres);
    void run_kernel(const Task& task, Id* results);

    void find_holders(const Batch& batch, size_t count, Id* holders);
    size_t look_up(const Batch& batch);
    void publish(const Task& task, const Id* results);

    void share_out(const Batch& batch, size_t claimed, double share);
    void help_or_wait(int max_level, Crew::Idleness& idleness);
    void report(double share);

    Jump& jump_;
    const Plan& plan_;
    Mutator& mutator_;
    const int seat_;
    Frame* const frames_;
    uint64_t hits_ = 0, misses_ = 0, next_hire_ = kMissesPerHire;
    double unreported_ = 0;
    Workspace workspace_;
    // Filled and used up between two recursive calls, so one of each serves every level.
    Quad quads_[kMaxBatch];
    Leaf leaves_[kMaxBatch];
};

struct Jump {
    Call& call;
    const Plan plan;
    const Rule& rule;
    const Kernel& kernel;
    const int top_level;
    std::vector<std::unique_ptr<Frame[]>> frames;   // by seat and level
    std::vector<std::unique_ptr<Mutator>> helpers;  // their scratch outlives every thread
    Crew crew;
};

using Scratch = Mutator::Scratch;

// ---- The recursion

void Worker::advance(int level, Pace pace, std::span<const Id> nodes, Id* results, double share) {
    const bool held = plan_.tag(pace) == kHolderTag;
    const Scratch holders(mutator_, held ? nodes.size() : 0);
    const Batch batch{level, pace, nodes.data(), held ? holders.data() : nodes.data(), results};
    if (held) find_holders(batch, nodes.size(), holders.data());

    Members& waiting = frames_[level].waiting;
    waiting.choose(nodes.size(), [&](size_t i) { return nodes[i] != kEmpty; });
    // A node that is claimed already, by this batch or by another thread, waits for a later round.
    for (Crew::Idleness idleness(jump_.crew, mutator_); waiting.any();) {
        if (const size_t claimed = look_up(batch)) {
            idleness.end();
            share_out(batch, claimed, std::exchange(share, 0));
        } else if (waiting.any()) {
            help_or_wait(level, idleness);
        }
    }
    report(share);
}

void Worker::compute(const Task& task) {
    const int level = task.batch.level;
    const Pace pace = task.batch.pace;
    const size_t count = task.members.size();
    const Scratch scratch(mutator_,
                          level == jump_.rule.base_level ? count : (1 + 9 + 9 + 4 + 4) * count);
    Id* const results = scratch.data();
    if (level == jump_.rule.base_level) {
        run_kernel(task, results);
    } else {
        Id *const nine = results + count, *const nine_later = nine + 9 * count;
        Id *const four = nine_later + 9 * count, *const four_later = four + 4 * count;
        const double first_share = task.share * plan_.first_share(level, pace);

        nine_squares(task, nine);
        half_step(level - 1, plan_.first_half(level, pace), 9 * count, nine, nine_later,
                  first_share);
        four_squares(count, nine_later);
        half_step(level - 1, plan_.second_half(level, pace), 4 * count, four, four_later,
                  task.share - first_share);
        std::memcpy(quads_, four_later, count * sizeof(Quad));
        mutator_.join_all({quads_, count}, results);
    }
    publish(task, results);
}

// Advances the squares whose quarters are in `quads_`.
void Worker::half_step(int level, Pace pace, size_t count, Id* squares, Id* results, double share) {
    if (pace == Pace::still) return take_centres(level, count, results);
    mutator_.join_all({quads_, count}, squares);
    advance(level, pace, {squares, count}, results, share);
}

// ---- Geometry

// Fills `quads_`, and the four corners of `squares`, which are the node's own quarters.
void Worker::nine_squares(const Task& task, Id* squares) {
    for (const uint16_t member : task.members) {
        for (Id quarter : mutator_.quad(task.batch.nodes[member]).ids()) {
            prefetch_whole(mutator_.node(quarter));
        }
    }
    Quad* quads = quads_;
    for (const uint16_t member : task.members) {
        const Quad node = mutator_.quad(task.batch.nodes[member]);
        const Quad nw = mutator_.quad(node.nw), ne = mutator_.quad(node.ne);
        const Quad sw = mutator_.quad(node.sw), se = mutator_.quad(node.se);
        quads[0] = nw;
        quads[1] = {nw.ne, ne.nw, nw.se, ne.sw};
        quads[2] = ne;
        quads[3] = {nw.sw, nw.se, sw.nw, sw.ne};
        quads[4] = {nw.se, ne.sw, sw.ne, se.nw};
        quads[5] = {ne.sw, ne.se, se.nw, se.ne};
        quads[6] = sw;
        quads[7] = {sw.ne, se.nw, sw.se, se.sw};
        quads[8] = se;
        squares[0] = node.nw, squares[2] = node.ne, squares[6] = node.sw, squares[8] = node.se;
        quads += 9, squares += 9;
    }
}

void Worker::four_squares(size_t count, const Id* nine) {
    for (Quad* quads = quads_; count-- > 0; quads += 4, nine += 9) {
        quads[0] = {nine[0], nine[1], nine[3], nine[4]};
        quads[1] = {nine[1], nine[2], nine[4], nine[5]};
        quads[2] = {nine[3], nine[4], nine[6], nine[7]};
        quads[3] = {nine[4], nine[5], nine[7], nine[8]};
    }
}

Quad inner_quarters(const Mutator& mutator, const Quad& quad) {
    return {mutator.quad(quad.nw).se, mutator.quad(quad.ne).sw, mutator.quad(quad.sw).ne,
            mutator.quad(quad.se).nw};
}

// A half-step of no generations.
void Worker::take_centres(int level, size_t count, Id* centres) {
    constexpr Circuit kLife[2] = {};
    if (level == kBaseLevel) {
        for (size_t i = 0; i < count; ++i) {
            jump_.kernel.run(window_of(mutator_, quads_[i]), 0, kLife, nullptr, leaves_[i]);
        }
        mutator_.intern_all({leaves_, count}, centres);
    } else {
        for (Quad& quad : std::span(quads_, count)) quad = inner_quarters(mutator_, quad);
        mutator_.join_all({quads_, count}, centres);
    }
}

void Worker::run_kernel(const Task& task, Id* results) {
    const size_t count = task.members.size();
    for (size_t i = 0; i < count; ++i) quads_[i] = mutator_.quad(task.batch.nodes[task.members[i]]);
    jump_.rule.run_base(mutator_, {quads_, count}, plan_.base_generations(task.batch.pace), results,
                        workspace_);
    report(task.share);
}

// ---- The cache

void Worker::find_holders(const Batch& batch, size_t count, Id* holders) {
    const Id key = plan_.key(batch.level, batch.pace);
    for (size_t i = 0; i < count; ++i) {
        quads_[i] = batch.nodes[i] == kEmpty ? Quad{} : Quad{batch.nodes[i], key, kHolder, kEmpty};
    }
    mutator_.join_all({quads_, count}, holders);
}

// Takes the cached results of the waiting members, and claims those that nobody is computing.
size_t Worker::look_up(const Batch& batch) {
    Frame& frame = frames_[batch.level];
    const Tag tag = plan_.tag(batch.pace);
    const Slot claim = plan_.claim();
    const unsigned now = mutator_.store.clock();
    Node* const nodes = &mutator_.node(kEmpty);
    size_t claimed = 0, hits = 0;
    frame.waiting.keep_if([&, holders = batch.holders, results = batch.results](size_t member) {
        Node& holder = nodes[holders[member]];
        Slot slot = holder.slot.load(std::memory_order_acquire);
        if (tag_of(slot) == tag) {
            results[member] = result_of(slot);
            if (const Usage usage(usage_of(slot)); usage.age(now) > 0) {
                holder.slot.store(make_slot(tag, usage.used_at(now), result_of(slot)),
                                  std::memory_order_release);
            }
            ++hits;
            return false;
        }
        if (slot == claim || !holder.slot.compare_exchange_strong(slot, claim)) return true;
        frame.claimed[claimed++] = uint16_t(member);
        return false;
    });
    hits_ += hits;
    misses_ += claimed;
    return claimed;
}

void Worker::publish(const Task& task, const Id* results) {
    const Tag tag = plan_.tag(task.batch.pace);
    const Usage usage = Usage::fresh(task.batch.level, mutator_.store.clock());
    for (const uint16_t member : task.members) {
        Node& holder = mutator_.node(task.batch.holders[member]);
        task.batch.results[member] = *results;
        holder.slot.store(make_slot(tag, usage, *results++), std::memory_order_release);
    }
}

// ---- Threads

// Computes the claimed members in even groups, all but the first of which other threads may steal.
void Worker::share_out(const Batch& batch, size_t claimed, double share) {
    if (seat_ == 0 && misses_ >= next_hire_) {
        next_hire_ = misses_ + kMissesPerHire;
        jump_.crew.hire();
    }
    Frame& frame = frames_[batch.level];
    const bool base = batch.level == jump_.rule.base_level;
    size_t groups = base ? 1 : (claimed + kMaxGroup - 1) / kMaxGroup;
    if (groups == 1 && claimed >= (base ? 2 * kMinSharedBaseCases : 2) &&
        jump_.crew.wants_tasks()) {
        groups = 2;
    }
    if (groups == 1) return compute({batch, {frame.claimed, claimed}, share, nullptr});

    const auto group = [&](size_t index) {
        const size_t first = claimed * index / groups, last = claimed * (index + 1) / groups;
        return Task{batch,
                    {frame.claimed + first, last - first},
                    share / double(groups),
                    &frame.unfinished};
    };
    frame.unfinished.store(int(groups) - 1, std::memory_order_relaxed);
    for (size_t index = groups - 1; index > 0; --index) jump_.crew.offer(seat_, group(index));
    compute(group(0));
    Crew::Idleness idleness(jump_.crew, mutator_);
    while (frame.unfinished.load(std::memory_order_acquire) > 0)
        help_or_wait(batch.level, idleness);
}

void Worker::help_or_wait(int max_level, Crew::Idleness& idleness) {
    const std::optional<Task> task = jump_.crew.take(seat_, max_level);
    if (!task) return idleness.wait();
    idleness.end();
    compute(*task);
    task->unfinished->fetch_sub(1, std::memory_order_release);
}

void Worker::help_until_dismissed() {
    Crew::Idleness idleness(jump_.crew, mutator_, Crew::Idleness::kHasNoTask);
    while (!jump_.crew.dismissed()) help_or_wait(jump_.top_level, idleness);
}

void Worker::report(double share) {
    unreported_ += share;
    if (unreported_ >= kProgressStep)
        jump_.call.fraction_done.fetch_add(std::exchange(unreported_, 0));
}

Worker::Worker(Jump& jump, Mutator& mutator, int seat)
    : jump_(jump),
      plan_(jump.plan),
      mutator_(mutator),
      seat_(seat),
      frames_(
          (jump.frames[seat] = std::make_unique_for_overwrite<Frame[]>(jump.top_level + 1)).get()) {
    mutator.reserve_scratch(kScratchPerLevel * jump.top_level);
}

Worker::~Worker() {
    mutator_.store.cache_hits += hits_;
    mutator_.store.cache_misses += misses_;
}

// Runs one thread's part. A failure is recorded before this thread lets a collection start, so the
// others stop before they could read the scratch that it no longer roots.
template <class Part>
void work_on(Jump& jump, Mutator& mutator, int seat, Part part) {
    try {
        part(*std::make_unique<Worker>(jump, mutator, seat));
    } catch (...) {
        jump.call.fail(std::current_exception());
    }
}

void help(Jump& jump, int seat) {
    try {
        jump.helpers[seat] = std::make_unique<Mutator>(jump.call);
    } catch (...) {
        return;  // the call has failed already, or can do without this thread
    }
    work_on(jump, *jump.helpers[seat], seat, [](Worker& worker) { worker.help_until_dismissed(); });
    jump.helpers[seat]->leave();
}

// ---- The whole plane

Square pad(Mutator& mutator, Square square) {
    const Quad quad = mutator.quad(square.id);
    return {mutator.join({mutator.join({kEmpty, kEmpty, kEmpty, quad.nw}),
                          mutator.join({kEmpty, kEmpty, quad.ne, kEmpty}),
                          mutator.join({kEmpty, quad.sw, kEmpty, kEmpty}),
                          mutator.join({quad.se, kEmpty, kEmpty, kEmpty})}),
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
// travel at one cell a generation, they stay inside its result.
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
              Plan(mutator, rule, generations, level),
              rule,
              current_kernel(),
              level,
              std::vector<std::unique_ptr<Frame[]>>(threads),
              std::vector<std::unique_ptr<Mutator>>(threads),
              Crew(threads, level, [&](int seat) { help(jump, seat); })};
    const Scratch result(mutator, 1);
    work_on(jump, mutator, 0, [&](Worker& worker) {
        worker.advance(level, Pace::partial, {&square.id, 1}, result.data(), 1);
    });
    // Outside, since a helper may be waiting for a chore that waits for this thread.
    mutator.leave();
    jump.crew.dismiss();
    mutator.enter();
    return trim(mutator, mutator.quad(*result.data()), level - 1);
}

}  // namespace hashlife
