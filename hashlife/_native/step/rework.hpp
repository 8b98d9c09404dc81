// Tells a jump that is slow because it is large from one that is slow for want of memory.
//
// The second kind computes the same windows again and again. Ids don't show that, since a square
// that is dropped and made again gets a new one. So this takes a fingerprint of each window's
// cells, and counts the distinct ones in a HyperLogLog sketch. That slows the jump a little, so it
// starts only when the jump has filled its budget several times over.
#pragma once

#include "store/mutator.hpp"

namespace hashlife {

class ReworkMeter {
public:
    explicit ReworkMeter(const Store& store) : refusals_before_(store.refusals()) {}

    bool is_on() const { return on_.load(std::memory_order_relaxed); }
    void add(Mutator& mutator, std::span<const Quad> windows);

    // Call it now and then, with the windows computed since the last call. If nearly all the work
    // is repeated, it sets the call's `budget_needed`, and turns itself off for good. If the cause
    // is that the system refused memory, no budget would help, and it throws std::bad_alloc.
    void review(Mutator& mutator, uint64_t windows);

private:
    static constexpr int kRegisterBits = 8;

    double distinct_windows() const;

    const uint64_t refusals_before_;
    std::atomic<bool> on_{false}, reported_{false};
    std::atomic<uint8_t> registers_[1 << kRegisterBits] = {};
    alignas(64) std::atomic<uint64_t> windows_{0};
};

}  // namespace hashlife
