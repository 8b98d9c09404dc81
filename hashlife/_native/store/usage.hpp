// What the collector knows of a cached result: how high it is, and how it has been used.
#pragma once

#include <algorithm>

#include "store/node.hpp"

namespace hashlife {

//     | height: 5 bits | uses: 3 bits | the store's clock at the last use: 8 bits |
class Usage {
public:
    static constexpr unsigned kMaxHeight = 31, kMaxUses = 7, kMaxAge = 255;

    explicit Usage(uint16_t bits) : bits_(bits) {}
    operator uint16_t() const { return bits_; }

    static Usage fresh(int level, unsigned now) {
        return {std::min<unsigned>(level - kBaseLevel, kMaxHeight), 0, now};
    }

    unsigned height() const { return bits_ >> 11; }
    // Uses within one tick count once: a result's neighbours all ask for it straight away.
    unsigned uses() const { return bits_ >> 8 & kMaxUses; }
    unsigned age(unsigned now) const { return (now - bits_) & kMaxAge; }

    Usage used_at(unsigned now) const { return {height(), std::min(uses() + 1, kMaxUses), now}; }

    // Each collection caps the age, so that it never wraps round to look young.
    Usage kept_at(unsigned now) const {
        return {height(), uses(), now - std::min(age(now), kMaxAge * 3 / 4)};
    }

private:
    Usage(unsigned height, unsigned uses, unsigned time)
        : bits_(uint16_t(height << 11 | uses << 8 | (time & kMaxAge))) {}

    uint16_t bits_;
};

}  // namespace hashlife
