// One thread's access to the store, for the length of one call.
//
// A collection can happen at any safepoint, and making a square is a safepoint. So every id that
// the thread still needs must be reachable from a Handle or from its roots. `join` and `intern`
// root what they return until the call ends, which suits all but the step; the step uses the batch
// forms, and roots what it needs in Scratch.
#pragma once

#include "store/members.hpp"
#include "store/store.hpp"

namespace hashlife {

class Mutator {
public:
    explicit Mutator(Call& call);
    Mutator(const Mutator&) = delete;
    ~Mutator();

    Call& call;
    Store& store;

    Node& node(Id id) const { return nodes_[id]; }
    const Quad& quad(Id id) const { return nodes_[id].quad; }
    const Leaf& leaf(Id id) const { return *Arena::leaf_among(nodes_, id); }

    Id join(const Quad& quad);
    Id intern(const Leaf& leaf);

    // The same for up to kMaxBatch squares at once, so that their cache misses overlap. `ids`
    // starts as zeros; one that is filled in already is left as it is.
    void join_all(std::span<const Quad> quads, Id* ids);
    void intern_all(std::span<const Leaf> leaves, Id* ids);

    // Lets a chore or the hook run, and throws if the call has been cancelled.
    void safepoint() {
        if (--until_poll_ < 0 || store.world.wants_threads_out()) poll();
    }

    // A mutator starts inside the world, and may only use the store there. `enter` throws if the
    // call has failed.
    void enter();
    void leave();

    // Runs something that blocks, without holding up chores.
    template <class Wait>
    void outside(Wait wait) {
        leave();
        wait();
        if (call.hook_is_due()) call.run_hook();
        enter();
    }

    // False if another chore was waiting already, and ran instead.
    bool run(Chore chore);

    // Zeroed, rooted ids on a stack. `reserve_scratch` must have made room for all of them.
    class Scratch {
    public:
        Scratch(Mutator& owner, size_t count) : owner_(owner), start_(owner.pocket_->roots.size()) {
            owner.pocket_->roots.resize(start_ + count);
        }
        Scratch(const Scratch&) = delete;
        ~Scratch() {
            // An exception can unwind outside the world, where a chore may be reading the roots.
            if (owner_.inside_) owner_.pocket_->roots.resize(start_);
        }
        Id* data() const { return owner_.pocket_->roots.data() + start_; }

    private:
        Mutator& owner_;
        size_t start_;
    };

    void reserve_scratch(size_t count) { pocket_->roots.reserve(pocket_->roots.size() + count); }

private:
    static constexpr int kSafepointsPerPoll = 64;

    void poll();
    void reserve_ids(Kind kind, size_t count);
    template <class Key>
    void find_or_add_all(std::span<const Key> keys, Id* ids);

    Node* const nodes_;
    const Store::PocketRef pocket_;
    const size_t allocated_at_start_;
    bool inside_ = false;
    int until_poll_ = kSafepointsPerPoll;
};

// Runs `work(mutator)`, which recurses through at most `levels` levels, and returns what it
// returns. Deep work gets a thread of its own, since the caller's stack may be small; the hook
// stays here.
template <class Work>
auto with_mutator(Call& call, int levels, Work work) {
    constexpr int kLevelsOnAnyStack = 48;
    const auto run = [&] {
        Mutator mutator(call);
        return work(mutator);
    };
    if (levels <= kLevelsOnAnyStack) return run();
    std::packaged_task<decltype(run())()> task(run);
    auto result = task.get_future();
    const Thread thread(levels, [&] { task(); });
    do {
        if (call.hook_is_due()) call.run_hook();
    } while (result.wait_for(Call::kPollInterval) != std::future_status::ready);
    call.rethrow_failure();
    return result.get();
}

}  // namespace hashlife
