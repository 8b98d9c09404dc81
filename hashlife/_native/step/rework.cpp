#include "step/rework.hpp"

#include <cmath>

#include "store/hash.hpp"

namespace hashlife {
namespace {

constexpr size_t kBudgetsBeforeMetering = 6;
constexpr uint64_t kWindowsPerReview = 1 << 19, kLeastWindows = 1 << 22;  // about a second's work
constexpr double kTooManyRepeats = 8;
constexpr double kBytesPerWindow = 64;  // with room to spare: the suite takes from 20 to 60

// A hash of a square's cells, which unlike its id stays the same if the square is dropped and made
// again. It is kept in the square's note until the next collection.
Id fingerprint_of(Mutator& mutator, Id id);

Quad fingerprints_of(Mutator& mutator, const Quad& quad) {
    const auto known = [&](Id id) {
        const Id noted = mutator.store.arena.note(id).load(std::memory_order_relaxed);
        return noted % 2 ? noted : fingerprint_of(mutator, id);
    };
    return {known(quad.nw), known(quad.ne), known(quad.sw), known(quad.se)};
}

Id fingerprint_of(Mutator& mutator, Id id) {
    const uint64_t hash = id == kEmpty ? 0
                          : kind_of(id) == kLeaves
                              ? hash_of(mutator.leaf(id))
                              : hash_of(fingerprints_of(mutator, mutator.quad(id)));
    const Id fingerprint = Id(hash >> 32) | 1;
    mutator.store.arena.note(id).store(fingerprint, std::memory_order_relaxed);
    return fingerprint;
}

}  // namespace

void ReworkMeter::add(Mutator& mutator, std::span<const Quad> windows) {
    for (const Quad& window : windows) {
        const uint64_t hash = hash_of(fingerprints_of(mutator, window));
        std::atomic<uint8_t>& most_zeros = registers_[hash >> (64 - kRegisterBits)];
        const auto zeros = uint8_t(std::countl_zero(hash << kRegisterBits | 1) + 1);
        if (zeros > most_zeros.load(std::memory_order_relaxed)) most_zeros = zeros;
    }
}

double ReworkMeter::distinct_windows() const {
    constexpr double kRegisters = 1 << kRegisterBits, kBias = 0.718;
    double sum = 0;
    for (const auto& most_zeros : registers_) sum += std::ldexp(1, -most_zeros.load());
    return kBias * kRegisters * kRegisters / sum;
}

void ReworkMeter::review(Mutator& mutator, uint64_t windows) {
    const Store& store = mutator.store;
    const bool refused = store.refusals() != refusals_before_;
    const size_t budget = refused ? store.bytes_when_refused() : store.budget();
    if (!is_on()) {
        if (!reported_ && mutator.call_bytes() / kBudgetsBeforeMetering > budget) on_ = true;
        return;
    }
    const uint64_t total = windows_ += windows;
    if (total < kLeastWindows || total % kWindowsPerReview >= windows) return;
    const double distinct = distinct_windows();
    if (double(total) < kTooManyRepeats * distinct || reported_.exchange(true)) return;
    on_ = false;
    if (refused) throw std::bad_alloc();
    // The jump has only seen a part of its windows so far, so the estimate is raised well past it.
    const size_t needed = std::max(8 * budget, size_t(2 * distinct * kBytesPerWindow));
    mutator.call.budget_needed = std::bit_ceil(needed);
}

}  // namespace hashlife
