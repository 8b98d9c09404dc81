// Opposing streams: the one case that the recursion has beyond the textbook's.
//
// Two irregular streams of gliders that pass each other make a new window for every pair of their
// pieces, so plain HashLife takes time by the square of their length. Self-constructing patterns
// such as Gemini consist mostly of such streams. But a window that holds only traffic in separate
// lanes needs no stepping: each lane of its result is a copy from further up or down that lane.
//
// 1. Summarise the window (summaries.hpp). That succeeds if its live cells lie in bands, each of
//    which is just moved forward, moved backward or left alone by one beat (bands.hpp).
// 2. Make a map of which lanes move which way (lane_map.hpp).
// 3. Cut the result into 8x8 squares. A full step moves traffic by a whole number of those, so for
//    each motion there is a square of the window that would end up in each place. Mix those three
//    by the map, going down the tree only where lanes of different motions meet.
//
// This is exact, and knows nothing of gliders. No cell is within reach of two bands, so each band
// evolves as if it were alone. After a beat it is a shifted copy of itself, in the same lanes. The
// rule is the same everywhere, so the next beat shifts it again, and so on. The cells for which
// that is known lose four rows and columns on each side with every beat, and after a full step just
// the window's centre is left.
#pragma once

#include "step/summaries.hpp"

namespace hashlife {

// The result's 8x8 squares must be at least leaves.
constexpr int kMinStreamLevel = kLeafLevel + 4, kMaxStreamLevel = kMaxBandLevel;

// One thread's part in this, for one jump.
class StreamCopier {
public:
    // `key` names the rule's full step, and `claim` is the jump's.
    StreamCopier(Mutator& mutator, const TwoStateRule& rule, Id key, Cached claim,
                 Workspace& workspace)
        : mutator_(mutator),
          cache_(mutator, key, claim),
          summariser_(mutator, cache_, rule, workspace) {}

    struct Outcome {
        Subset left;      // the windows that hold more than traffic
        size_t opposing;  // how many of the others had lanes of different motions
    };

    // Sets the results, after a full step, of those windows that hold only traffic. There are at
    // most kMaxGroup windows, and the results must lie in scratch.
    Outcome copy_traffic(int level, std::span<const Quad> windows, Id* results);

    struct Probe {
        int64_t effort;  // as summaries.hpp counts it
        bool finished;   // within the allowance
        bool opposing;   // the window holds only traffic, in lanes of different motions
    };

    // Only looks at a window, and takes little more effort than `allowance`.
    Probe probe(int level, const Quad& window, int64_t allowance);

private:
    struct Traffic {
        size_t index;  // of its window
        Id map;
        int axis;
        unsigned motions;  // a bit for each Motion that some lane has
    };

    Traffic describe(int level, size_t index, Id summary);
    void copy(int level, std::span<const Quad> windows, std::span<const Traffic> group,
              Id* results);
    void find_sources(const Quad& window, const Traffic& traffic, Quad* mixtures) const;
    void mix(int level, std::span<Quad> mixtures, Id* squares);
    void mix_nodes(int level, std::span<const Quad> mixtures, Id* nodes);

    Mutator& mutator_;
    SideCache cache_;
    Summariser summariser_;
};

}  // namespace hashlife
