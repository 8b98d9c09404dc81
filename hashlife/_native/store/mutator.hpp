// One thread's access to the store, for the length of one call. "Mutator" is the usual word for the
// code that a garbage collector serves.
//
// A collection can happen at any safepoint, and making a square is a safepoint. So every id that
// the thread still needs must be reachable from a Handle or from its roots. `join` and `intern`
// root what they return until the call ends, which suits all but the step; the step uses the batch
// forms, and roots what it needs in Scratch.
#pragma once

#include "platform/threads.hpp"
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
    const Leaf& leaf(Id id) const { return leaves_[number_of(id)]; }

    Id join(const Quad& quad);
    Id intern(const Leaf& leaf);

    // Roots an id as those two do, and returns where it is kept.
    Id* root(Id id) { return new (push_roots(1)) Id(id); }

    // The same for up to kMaxBatch squares at once, so that their cache misses overlap. `ids` must
    // hold valid ids or zeros meanwhile, if it is Scratch.
    void join_all(std::span<const Quad> quads, Id* ids);
    void intern_all(std::span<const Leaf> leaves, Id* ids);

    // Lets maintenance or the hook run, and throws if the call has been cancelled.
    void safepoint() {
        if (--until_poll_ < 0 || store.safepoints.wants_threads_out()) poll();
    }

    // A mutator starts inside the store, and may only use it there. `enter` throws if the call has
    // failed.
    void enter();
    void leave();

    // Runs something that blocks, without holding up maintenance.
    template <class Wait>
    void outside(Wait wait) {
        leave();
        wait();
        if (call.hook_is_due()) call.run_hook();
        enter();
    }

    // False if other maintenance was waiting already, and ran instead.
    bool run(Maintenance maintenance);
    void make_room(std::optional<Kind> kind) { run(store.make_room(kind, call_bytes())); }
    // What the store has been asked for since this call began.
    size_t call_bytes() const { return store.bytes_allocated() - allocated_at_start_; }

    // Counts memory of this thread's own against the budget, until the call ends.
    void charge(size_t bytes) { store.charge(*thread_cache_, bytes); }
    size_t charged_bytes() const { return thread_cache_->charged_bytes; }

    // A scope for roots. It lets go of all that was rooted since it began, by `join` and `intern`
    // too.
    class Scratch {
    public:
        explicit Scratch(Mutator& owner) : owner_(owner), mark_(owner.roots_.mark()) {}
        // With so many zeroed ids, at `data()`.
        Scratch(Mutator& owner, size_t count) : Scratch(owner) {
            std::fill_n(data_ = take<Id>(count), count, kEmpty);
        }
        Scratch(const Scratch&) = delete;
        ~Scratch() {
            // An exception can unwind outside the store, where a collector may be reading the
            // roots.
            if (owner_.inside_) owner_.roots_.pop_to(mark_);
        }

        Id* data() const { return data_; }

        // Room for some ids or quads, which must all be written before the next safepoint.
        template <class Item>
        Item* take(size_t count) {
            return reinterpret_cast<Item*>(owner_.push_roots(count * sizeof(Item) / sizeof(Id)));
        }

        // Gives back the end of what was last taken.
        void trim(void* end) {
            owner_.roots_.pop_to({owner_.roots_.mark().chunk, static_cast<Id*>(end)});
        }

    private:
        Mutator& owner_;
        const RootStack::Mark mark_;
        Id* data_ = nullptr;
    };

private:
    static constexpr int kSafepointsPerPoll = 64;

    Id* push_roots(size_t count) {
        if (!roots_.has_room(count)) [[unlikely]]
            charge(roots_.next_chunk());
        return roots_.push(count);
    }

    void poll();
    template <class Key>
    void find_or_add_all(std::span<const Key> keys, Id* ids);

    Node* const nodes_;
    Leaf* const leaves_;
    const Store::ThreadCacheRef thread_cache_;
    RootStack& roots_;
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
        if (thread.gave_up()) throw std::bad_alloc();
        if (call.hook_is_due()) call.run_hook();
    } while (result.wait_for(Call::kPollInterval) != std::future_status::ready);
    call.rethrow_failure();
    return result.get();
}

}  // namespace hashlife
