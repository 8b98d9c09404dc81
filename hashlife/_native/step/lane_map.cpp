#include "step/lane_map.hpp"

#include <cstring>

namespace hashlife {
namespace {

struct LeafLanes {
    uint64_t lanes[kMotionCount];  // for each motion, a bit for each lane that has it
    uint64_t axis;
};

class LaneMapBuilder {
public:
    LaneMapBuilder(Mutator& mutator, int axis) : mutator_(mutator), axis_(axis) {}

    Id build(int level, uint32_t first_lane, std::span<const Band> bands) {
        const uint32_t end_lane = first_lane + kAxes[axis_].lane_count(1 << level);
        while (!bands.empty() && bands.front().last < first_lane) bands = bands.subspan(1);
        while (!bands.empty() && bands.back().first >= end_lane)
            bands = bands.first(bands.size() - 1);
        if (bands.empty()) return kEmpty;
        const Motion motion = bands.front().motion();
        if (std::all_of(bands.begin(), bands.end(),
                        [=](Band band) { return band.motion() == motion; }))
            return kAllMove + Id(motion);

        // Squares are visited in the order of their lanes, so the only one that can come twice is
        // the latest of its level.
        Built& latest = latest_[level];
        if (latest.map == kEmpty || latest.first_lane != first_lane) {
            latest = {first_lane, level == kLeafLevel ? build_leaf(first_lane, bands)
                                                      : build_node(level, first_lane, bands)};
        }
        return latest.map;
    }

private:
    struct Built {
        uint32_t first_lane;
        Id map;
    };

    Id build_node(int level, uint32_t first_lane, std::span<const Band> bands) {
        Id parts[3] = {};
        for (uint32_t part = 0; part < kAxes[axis_].lane_count(2); ++part)
            parts[part] = build(level - 1, first_lane + (part << (level - 1)), bands);
        return mutator_.join({parts[0], parts[1], parts[2], kLaneMapAlong + Id(axis_)});
    }

    [[gnu::noinline]] Id build_leaf(uint32_t first_lane, std::span<const Band> bands) {
        constexpr uint64_t kAll = ~uint64_t(0);
        LeafLanes map{{}, uint64_t(axis_)};
        for (const Band band : bands) {
            const int first = std::max(int(band.first) - int(first_lane), 0);
            const int last = std::min(int(band.last) - int(first_lane), 63);
            map.lanes[band.motion()] |= kAll << first & kAll >> (63 - last);
        }
        Leaf leaf{};
        std::memcpy(leaf.words, &map, sizeof map);
        return mutator_.intern(leaf);
    }

    Mutator& mutator_;
    const int axis_;
    Built latest_[kMaxBandLevel + 1] = {};
};

}  // namespace

Id build_lane_map(Mutator& mutator, int level, int axis, std::span<const Band> bands) {
    return LaneMapBuilder(mutator, axis).build(level, 0, bands);
}

Leaf mix_leaves(const Leaf& map, const std::array<const Leaf*, kMotionCount>& sources) {
    LeafLanes read;
    std::memcpy(&read, map.words, sizeof read);
    const Axis& axis = kAxes[read.axis];
    Leaf mixed{};
    for (int motion = 0; motion < kMotionCount; ++motion) {
        for (int y = 0; y < kLeafSide && read.lanes[motion]; ++y) {
            const auto lanes = uint32_t(read.lanes[motion] >> axis.first_lane(0, y, kLeafSide - 1));
            const uint32_t columns = axis.x_weight ? lanes : -(lanes & 1);  // a row is one lane
            mixed.row(y) |= sources[motion]->row(y) & columns;
        }
    }
    return mixed;
}

}  // namespace hashlife
