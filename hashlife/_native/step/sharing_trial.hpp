// Finds out, by timing both, whether a jump runs faster with its threads sharing the work or with
// one thread alone.
//
// A narrow pattern has only a few windows to work on at a time. Handing half of them to another
// core can then cost more than it saves, and whether it does depends on the processor. So while the
// first thread does most of the work, the jump now and then runs a short spell the other way, and
// compares its speed with that of the spell before. One comparison is noisy, so each is only a
// vote. A wide pattern keeps all its threads busy, and is never put on trial.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace hashlife {

class SharingTrial {
public:
    // The windows computed so far, by the first thread and by all, and the time now.
    struct Reading {
        uint64_t own, all;
        double seconds;
    };

    // Ends a spell, and returns whether the threads should share the work in the next.
    bool next_spell(const Reading& now) {
        const Reading start = std::exchange(spell_start_, now);
        if (start.all == 0) return true;
        const double all = double(now.all - start.all), speed = all / (now.seconds - start.seconds);
        const bool shared = prefers_sharing() != on_trial_;
        if (std::exchange(on_trial_, false)) {
            const bool sharing_won = (speed > earlier_speed_) == shared;
            votes_ = std::clamp(votes_ + (sharing_won ? 1 : -1), -kMaxVotes, kMaxVotes);
            spells_ = 0;
        } else if (double(now.own - start.own) > kNarrowShare * all) {
            on_trial_ = ++spells_ >= 1 << std::abs(votes_);  // the clearer the verdict, the rarer
        }
        earlier_speed_ = speed;
        return prefers_sharing() != on_trial_;
    }

private:
    static constexpr int kMaxVotes = 5;
    static constexpr double kNarrowShare = 0.62;

    bool prefers_sharing() const { return votes_ >= 0; }

    Reading spell_start_{};
    double earlier_speed_ = 0;
    int votes_ = 1;   // for sharing, less those against
    int spells_ = 0;  // since the last trial
    bool on_trial_ = false;
};

}  // namespace hashlife
