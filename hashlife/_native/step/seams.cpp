#include "step/seams.hpp"

#include "step/windows.hpp"

namespace hashlife {
namespace {

// The windows of a cross. The north and south ones cover the vertical seam, the west and east ones
// the horizontal seam, and the middle one the point where the seams meet.
enum Arm { kNorthArm, kWestArm, kMiddleArm, kEastArm, kSouthArm };

constexpr size_t kMaxStepsPerArm = 256;

PartPlace place_of_arm(PartPlace window, int arm) {
    constexpr uint32_t kColumns[] = {1, 0, 1, 2, 1}, kRows[] = {0, 1, 1, 1, 2};
    const int shift = window.level - 2;
    return {window.x + (kColumns[arm] << shift), window.y + (kRows[arm] << shift),
            window.level - 1};
}

bool has_cells_near_seam(const Window& window, int arm) {
    if (arm == kWestArm || arm == kEastArm) {
        uint32_t cells = 0;
        for (int y = 0; y < kNearEdge; ++y) {
            const int above = kLeafSide - 1 - y;
            cells |= window.nw->row(above) | window.ne->row(above);
            cells |= window.sw->row(y) | window.se->row(y);
        }
        return cells != 0;
    }
    const uint32_t west = window.nw->occupied_columns() | window.sw->occupied_columns();
    const uint32_t east = window.ne->occupied_columns() | window.se->occupied_columns();
    return (west >> (kLeafSide - kNearEdge) | east << (kLeafSide - kNearEdge)) != 0;
}

struct SeamWalk {
    const Mutator& mutator;
    Quad* parts;
    std::vector<PartPlace>& places;
    size_t count = 0, steps = 0;

    void add(const Quad& part, PartPlace place) {
        parts[count++] = part;
        places.push_back(place);
    }

    // Adds the smallest windows along the seam that an arm covers. False if they are too many.
    bool follow(const Quad& window, PartPlace place, int arm) {
        if (place.level == kBaseLevel) {
            if (has_cells_near_seam(window_of(mutator, window), arm)) add(window, place);
            return count + kCrossSize < kMaxSeamParts;
        }
        if (++steps > kMaxStepsPerArm) return false;
        Quad cross[kCrossSize];
        write_cross(&mutator.node(kEmpty), window, cross);
        const auto follow_arm = [&](int next) {
            return cross[next].empty() || follow(cross[next], place_of_arm(place, next), next);
        };
        const int opposite = kSouthArm - arm;
        return follow_arm(kMiddleArm) &&
               (arm == kMiddleArm || (follow_arm(arm) && follow_arm(opposite)));
    }
};

}  // namespace

SeamParts find_seam_parts(const Mutator& mutator, int level, const Quad& window,
                          const std::array<uint8_t, 4>& edges, Quad* parts,
                          std::vector<PartPlace>& places) {
    const auto [nw, ne, sw, se] = edges;
    const auto near = [](int corner, int wanted) { return (corner & wanted) == wanted; };
    const bool has_cells_near[kCrossSize] = {
        near(nw, kEastEdge) || near(ne, kWestEdge), near(nw, kSouthEdge) || near(sw, kNorthEdge),
        near(nw, kSouthEdge | kEastEdge) || near(ne, kSouthEdge | kWestEdge) ||
            near(sw, kNorthEdge | kEastEdge) || near(se, kNorthEdge | kWestEdge),
        near(ne, kSouthEdge) || near(se, kNorthEdge), near(sw, kEastEdge) || near(se, kWestEdge)};

    const PartPlace whole{0, 0, level};
    SeamWalk walk{mutator, parts, places};
    Quad cross[kCrossSize];
    write_cross(&mutator.node(kEmpty), window, cross);
    uint64_t crowded_arms = 0;
    for (int arm = 0; arm < kCrossSize; ++arm) {
        const size_t before = walk.count;
        walk.steps = 0;
        if (!has_cells_near[arm] || walk.follow(cross[arm], place_of_arm(whole, arm), arm))
            continue;
        places.resize(places.size() - (walk.count - before));
        walk.count = before;
        crowded_arms |= 1 << arm;
    }
    const size_t small = walk.count;
    for_each_bit(crowded_arms, [&](size_t arm) { walk.add(cross[arm], place_of_arm(whole, arm)); });
    return {small, walk.count - small};
}

}  // namespace hashlife
