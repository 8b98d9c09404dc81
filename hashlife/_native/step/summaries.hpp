// Finds the summaries of windows (see bands.hpp), and remembers that of every node on the way.
//
// A summary is kept as a node whose four leaves hold its bytes, so equal summaries share one id.
// The empty square's summary is kEmpty, and that of a square that is no traffic is kNoTraffic.
#pragma once

#include "step/bands.hpp"
#include "step/side_cache.hpp"

namespace hashlife {

class Summariser {
public:
    Summariser(Mutator& mutator, SideCache& cache, const TwoStateRule& rule, Workspace& workspace)
        : mutator_(mutator), cache_(cache), rule_(rule), workspace_(workspace) {}

    // For up to kMaxGroup windows, none of them empty. The summaries must lie in scratch. Returns
    // the effort that it took, in units of about the time of one or two results. If that passes
    // `allowance`, it gives up and calls them all kNoTraffic.
    int64_t summarise(int level, std::span<const Quad> windows, Id* summaries, int64_t allowance);

    // The summary that an id stands for, other than kEmpty or kNoTraffic.
    Summary read(Id id) const;

private:
    void spend(size_t effort);
    void summarise_windows(int level, std::span<const Quad> windows, Id* summaries);
    void summarise_nodes(int level, std::span<const Quad> questions, Id* summaries);
    void summarise_corners(int level, std::span<const Quad> windows, Id* corners);
    Id summarise_base(const Quad& window);
    Id summarise_from_corners(int level, const Quad& window, const Id* corners);
    Id join(int level, const Id* summaries, std::span<const PartPlace> places);
    Id write(const Summary& summary);
    uint8_t edges_of(Id summary) const;

    Mutator& mutator_;
    SideCache& cache_;
    const TwoStateRule& rule_;
    Workspace& workspace_;
    int64_t allowance_ = 0;
    SummaryJoiner joiner_;
    std::vector<PartPlace> places_;  // a stack: the parts of each window that is under way
};

}  // namespace hashlife
