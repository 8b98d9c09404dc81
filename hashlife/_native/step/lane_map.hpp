// A lane map says which way the traffic moves in each lane of a square. It is a tree in the store,
// so that the same lanes in different windows have the same id, and work on them can be cached.
//
// A map is one of these:
// - kEmpty, if the square meets no band;
// - kAllMove plus a Motion, if all the bands that it meets have that motion;
// - a leaf with the bytes of a LeafLanes, for a square that is a leaf;
// - a node with the maps of the square's quarters, and then kLaneMapAlong plus the axis. Quarters
//   that lie along the axis have the same lanes, so there are only two or three maps to list.
#pragma once

#include "step/bands.hpp"
#include "step/side_cache.hpp"

namespace hashlife {

inline bool is_uniform(Id map) { return map < kReservedIds; }

// It stays rooted as `Mutator::join` leaves it.
Id build_lane_map(Mutator& mutator, int level, int axis, std::span<const Band> bands);

// The maps of a square's four quarters.
inline std::array<Id, 4> quarters_of_map(const Mutator& mutator, Id map) {
    if (is_uniform(map)) return {map, map, map, map};
    const std::array<Id, 4> ids = mutator.quad(map).ids();
    const Axis& axis = kAxes[ids[3] - kLaneMapAlong];
    const auto at = [&](int x, int y) { return ids[axis.first_lane(x, y, 1)]; };
    return {at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
}

// The leaf that has, in each lane, the cells of the source for that lane's motion.
Leaf mix_leaves(const Leaf& map, const std::array<const Leaf*, kMotionCount>& sources);

}  // namespace hashlife
