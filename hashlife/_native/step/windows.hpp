// The geometry of the recursion: the nine windows within a window, the four that their results
// make, and a window's centre. recursion.cpp has the picture.
#pragma once

#include "step/rule.hpp"

namespace hashlife {

constexpr int kCrossSize = 5;

// Writes those five of a parent's nine windows that are not its corners, in reading order.
[[gnu::always_inline]] inline void write_cross(const Node* nodes, const Quad& parent, Quad* cross) {
    const Quad nw = nodes[parent.nw].quad, ne = nodes[parent.ne].quad;
    const Quad sw = nodes[parent.sw].quad, se = nodes[parent.se].quad;
    cross[0] = {nw.ne, ne.nw, nw.se, ne.sw};
    cross[1] = {nw.sw, nw.se, sw.nw, sw.ne};
    cross[2] = {nw.se, ne.sw, sw.ne, se.nw};
    cross[3] = {ne.sw, ne.se, se.nw, se.ne};
    cross[4] = {sw.ne, se.nw, sw.se, se.sw};
}

// The nine windows of each of several parents, in scratch.
//
// Four of the nine are the corners, which are the parent's own quarters. Those are nodes, and
// usually know their results already. The other five make a cross.
class NineWindows {
public:
    [[gnu::always_inline]] NineWindows(Mutator& mutator, Mutator::Scratch& scratch,
                                       std::span<const Quad> parents, bool use_own_results)
        : nodes_(&mutator.node(kEmpty)),
          parents_(parents),
          corners_(scratch.take<Id>(4 * parents.size())),
          windows_(scratch.take<Quad>(9 * parents.size())) {
        Node* const nodes = nodes_;
        for (const Quad& parent : parents) {
            for (Id quarter : parent.ids()) prefetch_whole(nodes[quarter]);
        }
        Id* corner = corners_;
        uint8_t* pending = pending_;
        Quad *cross = windows_, *end = cross + 5 * parents.size();
        for (const Quad parent : parents) {
            write_cross(nodes, parent, cross);
            cross += kCrossSize;
            // No branch, since which corners know their results can't be predicted.
#pragma GCC unroll 4
            for (Id quarter : parent.ids()) {
                const Cached own = nodes[quarter].result.load(std::memory_order_acquire);
                const bool known = int(use_own_results) & is_result(own);
                *corner = result_of(own) & -Id(known);
                *end = nodes[quarter].quad;
                *pending = uint8_t(corner++ - corners_);
                end += !known, pending += !known;
            }
        }
        count_ = size_t(end - windows_);
        scratch.trim(end);
        results_ = scratch.take<Id>(count_);
    }

    // All the crosses, and then the corners that don't know their results.
    std::span<Quad> unknown() const { return {windows_, count_}; }
    Id* results() const { return results_; }

    // Call this when the results are in. It returns the four windows that they make for each
    // parent. The array at `results()` is then free to take the results of those.
    [[gnu::always_inline]] std::span<Quad> overlap_results(bool keep_own_results) {
        const size_t count = parents_.size();
        const Id* const quarters = &parents_.front().nw;
        for (size_t next = 5 * count; next < count_; ++next) {
            const size_t i = pending_[next - 5 * count];
            corners_[i] = results_[next];
            if (!keep_own_results) continue;
            nodes_[quarters[i]].result.store(cached_result(corners_[i]), std::memory_order_release);
        }
        for (size_t i = 0; i < count; ++i) {
            const Id *const corner = corners_ + 4 * i, *const cross = results_ + 5 * i;
            const Id north = cross[0], west = cross[1], middle = cross[2], east = cross[3],
                     south = cross[4];
            windows_[4 * i] = {corner[0], north, west, middle};
            windows_[4 * i + 1] = {north, corner[1], middle, east};
            windows_[4 * i + 2] = {west, middle, corner[2], south};
            windows_[4 * i + 3] = {middle, east, south, corner[3]};
        }
        return {windows_, 4 * count};
    }

private:
    Node* const nodes_;
    const std::span<const Quad> parents_;
    Id* const corners_;
    Quad* const windows_;
    Id* results_;
    size_t count_;
    static_assert(4 * kMaxGroup <= 256);
    uint8_t pending_[4 * kMaxGroup];  // which corners those are that don't know their results
};

// The quarters of a window's centre.
inline Quad inner_quarters(const Mutator& mutator, const Quad& window) {
    return {mutator.quad(window.nw).se, mutator.quad(window.ne).sw, mutator.quad(window.sw).ne,
            mutator.quad(window.se).nw};
}

// Takes the centre of each window as it is, which is a half-step of no generations. It overwrites
// the windows.
void take_centres(Mutator& mutator, int level, std::span<Quad> windows, Id* centres,
                  Workspace& workspace);

}  // namespace hashlife
