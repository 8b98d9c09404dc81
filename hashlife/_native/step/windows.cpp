#include "step/windows.hpp"

namespace hashlife {
namespace {

Leaf centre_of(const Window& window) {
    constexpr int kHalf = kLeafSide / 2;
    Leaf centre;
#pragma GCC unroll 16
    for (int y = 0; y < kHalf; ++y) {
        centre.row(y) = window.nw->row(kHalf + y) >> kHalf | window.ne->row(kHalf + y) << kHalf;
        centre.row(kHalf + y) = window.sw->row(y) >> kHalf | window.se->row(y) << kHalf;
    }
    return centre;
}

}  // namespace

// Not inlined, which keeps the frames of the recursion small.
[[gnu::noinline]] void take_centres(Mutator& mutator, int level, std::span<Quad> windows,
                                    Id* centres, Workspace& workspace) {
    std::fill_n(centres, windows.size(), kEmpty);
    if (level == kBaseLevel) {
        Leaf* const leaves = workspace.centres_for(windows.size());
        for (size_t i = 0; i < windows.size(); ++i)
            leaves[i] = centre_of(window_of(mutator, windows[i]));
        mutator.intern_all({leaves, windows.size()}, centres);
    } else {
        for (Quad& window : windows) window = inner_quarters(mutator, window);
        mutator.join_all(windows, centres);
    }
}

}  // namespace hashlife
