// One thread's access to the store, for the length of one call. "Mutator" is the usual word for the
// code that a garbage collector serves.
//
// A collection can happen at any safepoint, and making a square is a safepoint. So every id that
// the thread still needs must be reachable from a Handle or from the thread's roots. `join` and
// `intern` root what they return until the call ends, which suits most operations. A jump makes far
// too many squares for that, so it uses `join_all` and `intern_all`, which root nothing, and keeps
// the ids that it needs in a Scratch.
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

    // Roots an id until the call or the current Scratch ends, and returns where it is kept.
    Id* root(Id id) { return new (push_roots(1)) Id(id); }

    // Like `join` and `intern`, for up to kMaxBatch squares at once so that their cache misses
    // overlap. These don't root the ids. If `ids` lies in a Scratch, it must hold valid ids or
    // zeros beforehand, because a collection may read it.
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

    // Runs some maintenance. Returns false if another thread had scheduled some already, which then
    // ran instead.
    bool run(Maintenance maintenance);
    void make_room(std::optional<Kind> kind) { run(store.make_room(kind, call_bytes())); }
    // The bytes that have been allocated in the store since this call began.
    size_t call_bytes() const { return store.bytes_allocated() - allocated_at_start_; }

    // Counts memory of this thread's own against the budget, until the call ends.
    void charge(size_t bytes) { store.charge(*thread_cache_, bytes); }
    void refund(size_t bytes) { store.refund(*thread_cache_, bytes); }
    size_t charged_bytes() const { return thread_cache_->charged_bytes; }

    // A scope for roots. It lets go of all that was rooted since it began, by `join` and `intern`
    // too.
    class Scratch {
    public:
        explicit Scratch(Mutator& owner) : owner_(owner), mark_(owner.roots_.mark()) {}
        // Starts with `count` ids that are all kEmpty, at `data()`.
        Scratch(Mutator& owner, size_t count) : Scratch(owner) {
            std::fill_n(data_ = take<Id>(count), count, kEmpty);
        }
        Scratch(const Scratch&) = delete;
        ~Scratch() {
            // If an exception is thrown while the thread is outside the store, a collector may be
            // reading its roots. They are then left alone, and cleared when the call ends.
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
// returns. Deep recursion gets a thread of its own, since the caller's stack may be small. The
// calling thread then waits, and goes on running the hook for progress and Ctrl-C.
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
