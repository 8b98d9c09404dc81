// When to try the case for opposing streams. It never changes a result, only the time taken.
//
// Summarising every window would make ordinary patterns several times slower, and many of them have
// a little opposing traffic that is not worth copying. So a jump starts by only probing: now and
// then it summarises one window, for about a hundredth of its time. If most of its work
// turns out to be on opposing traffic, it starts to copy. It goes back to probing when such windows
// have become rare.
//
// Either way, it leaves out the lowest levels, where a window is sooner computed than summarised.
// Which levels those are depends on how sparse the pattern is, so they are found by counting.
#pragma once

#include <mutex>

#include "step/plan.hpp"
#include "step/streams.hpp"

namespace hashlife {

// The tests compare all three.
enum class StreamUse { when_it_pays, never, always };
void set_stream_use(StreamUse use);

// One thread's view. It counts on its own, and compares notes with the others in `review`.
class StreamPolicy {
    // Full steps computed at each level. The last count takes in all higher levels.
    using LevelCounts = std::array<uint64_t, kMaxStreamLevel + 2>;

public:
    // What the threads of a jump have found between them.
    struct Shared {
        std::mutex mutex;  // guards everything below
        LevelCounts windows{};
        bool copying = false;
        int64_t credit = 0;          // the effort that probes may still take
        uint64_t work_at_probe = 0;  // the windows computed up to the latest probe
        double opposing_share = 0;   // of recent work, as the probes estimate it
        int64_t patience = 0;        // how many more fruitless tries will end the copying
    };

    StreamPolicy(Shared& shared, bool rule_allows_it);

    enum Action { kRecurse, kProbe, kCopy };
    Action action_at(int level, Pace pace) const {
        return pace == Pace::full && level >= lowest_level_ && level <= highest_level_ ? action_
                                                                                       : kRecurse;
    }
    int64_t probe_allowance() const { return probe_allowance_; }

    void count_windows(int level, Pace pace, size_t count) {
        if (pace == Pace::full) windows_[std::min(size_t(level), windows_.size() - 1)] += count;
    }
    void count_tries(size_t tries, size_t opposing) { tries_ += tries, opposing_ += opposing; }
    void count_probe(StreamCopier::Probe probe);

    // Call it now and then.
    void review();

private:
    Shared& shared_;
    const StreamUse use_;
    Action action_;
    int lowest_level_ = kMinStreamLevel, highest_level_ = kMaxStreamLevel;
    int64_t probe_allowance_ = 0;
    // Since the last review:
    LevelCounts windows_{};
    int64_t tries_ = 0, opposing_ = 0;
};

}  // namespace hashlife
