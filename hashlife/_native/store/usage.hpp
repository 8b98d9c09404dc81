// How a cached result has been used, in six bits, and what that makes it worth.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace hashlife {

// Time is measured by the result table's own clock. It ticks each time that new results have filled
// a quarter of the table, and at each collection. It counts from 1 to kTicks, and starts again.
using Tick = uint32_t;
constexpr Tick kTicks = 15;

struct Usage {
    static constexpr unsigned kValues = 64, kMaxUses = 3;
    static constexpr unsigned kVacant = 0, kClaimed = 1;  // at tick 0, which the clock never shows
    // A result that has not been used for this long goes first, before its age can wrap round.
    static constexpr unsigned kStaleAge = 12;

    unsigned bits;

    static constexpr Usage at(Tick last_used, unsigned uses) { return {last_used << 2 | uses}; }

    constexpr Tick last_used() const { return bits >> 2; }
    // Uses within one tick count once, since a result's neighbours all ask for it straight away.
    constexpr unsigned uses() const { return bits & kMaxUses; }
    constexpr bool is_result() const { return last_used() != 0; }
    constexpr unsigned age(Tick now) const { return (now + kTicks - last_used()) % kTicks; }

    constexpr Usage used_at(Tick now, unsigned max_uses) const {
        return at(now, std::min(uses() + 1, max_uses));
    }

    // The greater its rank, the sooner a result is dropped. The rank is (age + 2) / (uses + 1)^2,
    // scaled to a whole number. Ranking by age alone recomputed twice as much in little memory.
    constexpr unsigned rank(Tick now) const {
        constexpr unsigned kUnit = 144;
        if (!is_result()) return bits == kVacant ? 100 * kUnit : 2 * kUnit;
        if (age(now) >= kStaleAge) return (age(now) + 2) * kUnit;
        return (age(now) + 2) * kUnit / ((uses() + 1) * (uses() + 1));
    }
};

// The rank of each usage, at each tick.
using Ranks = std::array<uint16_t, Usage::kValues>;
constexpr auto kRanksAtTick = [] {
    std::array<Ranks, kTicks + 1> ranks{};
    for (Tick now = 1; now <= kTicks; ++now) {
        for (unsigned bits = 0; bits < Usage::kValues; ++bits)
            ranks[now][bits] = uint16_t(Usage{bits}.rank(now));
    }
    return ranks;
}();

}  // namespace hashlife
