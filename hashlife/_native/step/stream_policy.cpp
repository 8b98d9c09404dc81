#include "step/stream_policy.hpp"

#include <numeric>

namespace hashlife {
namespace {

// A level is tried if the jump has computed this many windows for each one at that level or above.
// From 10 to 50 the long jobs take much the same time, and at 200 a third longer.
constexpr uint64_t kWindowsPerTry = 32;
// Probes get one unit of effort for this many windows, and none until the jump has proved long.
constexpr uint64_t kWindowsPerEffort = 384, kWindowsBeforeProbing = 1 << 17;
constexpr int64_t kMaxProbeEffort = 1 << 15;
// Copying costs about as much as it saves on a pattern with half its work in opposing traffic.
constexpr double kShareWorthCopying = 0.6;
// The estimate of that share looks back over a quarter of the jump so far, within these bounds. No
// one probe counts for more than kMaxProbeWeight.
constexpr uint64_t kShortestMemory = 1 << 16, kLongestMemory = 1 << 22;
constexpr double kMaxProbeWeight = 1.0 / 8;
// Copying goes on while one window in this many has opposing traffic. On Gemini a quarter do.
constexpr int64_t kTriesPerOpposing = 16, kMaxPatience = 1 << 14;

std::atomic<StreamUse> stream_use{StreamUse::when_it_pays};

template <class Counts>
uint64_t sum_of(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), uint64_t(0));
}

}  // namespace

void set_stream_use(StreamUse use) { stream_use = use; }

StreamPolicy::StreamPolicy(Shared& shared, bool rule_allows_it)
    : shared_(shared),
      use_(rule_allows_it ? stream_use.load() : StreamUse::never),
      action_(use_ == StreamUse::always ? kCopy : kRecurse) {}

void StreamPolicy::count_probe(StreamCopier::Probe probe) {
    action_ = kRecurse;
    const std::lock_guard lock(shared_.mutex);
    // A probe that finds opposing traffic is free, so that the next one follows soon. Each is
    // weighted by the work since the last, so that doesn't bias the estimate.
    if (!probe.opposing) shared_.credit -= probe.effort;
    if (!probe.finished) return;
    const uint64_t work = sum_of(shared_.windows);
    const uint64_t since = work - std::exchange(shared_.work_at_probe, work);
    const uint64_t memory = std::clamp(work / 4, kShortestMemory, kLongestMemory);
    const double weight = std::min(double(since) / double(memory), kMaxProbeWeight);
    shared_.opposing_share += weight * (probe.opposing - shared_.opposing_share);
    if (shared_.opposing_share < kShareWorthCopying) return;
    shared_.copying = true, shared_.patience = kMaxPatience, shared_.opposing_share = 0;
}

void StreamPolicy::review() {
    if (use_ != StreamUse::when_it_pays) return;
    const std::unique_lock lock(shared_.mutex, std::try_to_lock);
    if (!lock) return;
    if (shared_.copying) {
        shared_.patience += kTriesPerOpposing * opposing_ - tries_;
        shared_.patience = std::min(shared_.patience, kMaxPatience);
        shared_.copying = shared_.patience > 0;
    } else {
        shared_.credit += int64_t(sum_of(windows_) / kWindowsPerEffort);
        shared_.credit = std::min(shared_.credit, kMaxProbeEffort);
    }
    for (size_t level = 0; level < windows_.size(); ++level)
        shared_.windows[level] += std::exchange(windows_[level], 0);
    tries_ = opposing_ = 0;

    const uint64_t work = sum_of(shared_.windows);
    uint64_t from_level_up = work;
    for (lowest_level_ = 0; lowest_level_ <= kMaxStreamLevel; ++lowest_level_) {
        if (lowest_level_ >= kMinStreamLevel && from_level_up * kWindowsPerTry <= work) break;
        from_level_up -= shared_.windows[lowest_level_];
    }
    const bool may_probe = shared_.credit > 0 && work >= kWindowsBeforeProbing;
    action_ = shared_.copying ? kCopy : may_probe ? kProbe : kRecurse;
    // Probes keep to the lowest level, where they are cheapest.
    highest_level_ = shared_.copying ? kMaxStreamLevel : std::min(lowest_level_, kMaxStreamLevel);
    // A probe may overdraw the credit, or a large window could never be finished.
    probe_allowance_ = std::min(int64_t(2 * work / kWindowsPerEffort), kMaxProbeEffort);
}

}  // namespace hashlife
