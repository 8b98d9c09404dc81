// How a result that lies in a node has been used, which tells the collector what it is worth.
#pragma once

#include <algorithm>
#include <cmath>

#include "store/node.hpp"

namespace hashlife {

// Time is the store's clock, which ticks as memory is asked for, and wraps round.
using Tick = uint8_t;

struct Usage {
    static constexpr unsigned kMaxHeight = 31, kMaxUses = 7, kMaxAge = 191;

    Tick last_used;
    // Uses within one tick count once, since a result's neighbours all ask for it straight away.
    uint8_t uses : 3, height : 5;

    static Usage fresh(int level, Tick now) {
        return {now, 0, uint8_t(std::min<unsigned>(level - kBaseLevel, kMaxHeight))};
    }

    unsigned age(Tick now) const { return Tick(now - last_used); }
    Usage used_at(Tick now) const { return {now, uint8_t(uses + (uses < kMaxUses)), height}; }
    // Each collection caps the age, so that it never wraps round to look young.
    Usage kept_at(Tick now) const {
        return {Tick(now - std::min(age(now), kMaxAge)), uses, height};
    }

    // Lower ranks are kept first. A rank is the logarithm of (age + 2) / (uses + 1)^2, a little
    // less for higher results. Going by age alone recomputed three times as much.
    static constexpr int kRanks = 320;
    int rank(Tick now) const {
        return kRanks / 2 + kLogarithms[age(now) + 2] - 2 * kLogarithms[uses + 1] - 2 * height;
    }

private:
    static inline const auto kLogarithms = [] {
        std::array<uint8_t, 258> sixteenths{};
        for (size_t i = 1; i < sixteenths.size(); ++i) sixteenths[i] = uint8_t(16 * std::log2(i));
        return sixteenths;
    }();
};

}  // namespace hashlife
