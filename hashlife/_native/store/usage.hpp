// What the collector knows of a square: when it was last used, how often, and what it cost to make.
#pragma once

#include <algorithm>

#include "store/node.hpp"

namespace hashlife {

//     | cost: 5 bits | uses: 3 bits | the store's clock at the last use: 8 bits |
class Usage {
public:
    static constexpr unsigned kMaxCost = 31, kMaxUses = 7, kMaxAge = 255;

    Usage() = default;
    static Usage fresh(unsigned now) { return {0, 0, now}; }

    // The logarithm of the number of windows that were computed to make it.
    unsigned cost() const { return bits_ >> 11; }
    // Uses within one tick count once: a result's neighbours all ask for it straight away.
    unsigned uses() const { return bits_ >> 8 & kMaxUses; }
    unsigned age(unsigned now) const { return (now - bits_) & kMaxAge; }

    Usage used_at(unsigned now) const { return {cost(), std::min(uses() + 1, kMaxUses), now}; }

    Usage costing(unsigned more, unsigned now) const {
        return {std::min(std::max(cost(), more), kMaxCost), uses(), now};
    }

    // Each collection caps the age, so that it never wraps round to look young.
    Usage kept_at(unsigned now) const {
        return {cost(), uses(), now - std::min(age(now), kMaxAge * 3 / 4)};
    }

private:
    Usage(unsigned cost, unsigned uses, unsigned time)
        : bits_(uint16_t(cost << 11 | uses << 8 | (time & kMaxAge))) {}

    uint16_t bits_;
};

}  // namespace hashlife
