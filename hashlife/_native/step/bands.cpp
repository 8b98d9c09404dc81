#include "step/bands.hpp"

#include <algorithm>

#include "store/arena.hpp"

namespace hashlife {
namespace {

constexpr int kBlockSide = 2 * kLeafSide;
constexpr uint8_t kAllAxes = (1 << kAxisCount) - 1;

using LaneSet = unsigned __int128;  // a bit for each lane of a CellBlock

// The lanes that hold the cells that row(y) gives, for each y in the set `rows`.
template <class Row>
LaneSet lanes_of(uint64_t rows, const Axis& axis, Row row) {
    LaneSet lanes = 0;
    for_each_bit(rows, [&](size_t y) {
        const uint64_t cells = row(y);
        lanes |= LaneSet(axis.x_weight ? cells : cells != 0)
                 << axis.first_lane(0, y, kBlockSide - 1);
    });
    return lanes;
}

LaneSet lanes_within_reach(Band band, const Axis& axis) {
    constexpr int kLastLane = 8 * sizeof(LaneSet) - 1;
    const int first = std::max(int(band.first) - axis.reach(), 0);
    const int last = std::min(int(band.last) + axis.reach(), kLastLane);
    return ~LaneSet(0) << first & ~LaneSet(0) >> (kLastLane - last);
}

uint64_t occupied_rows(const CellBlock& cells) {
    uint64_t rows = 0;
    for (int y = 0; y < kBlockSide; ++y) rows |= uint64_t(cells[y] != 0) << y;
    return rows;
}

uint8_t edges_near(const CellBlock& cells, uint64_t rows) {
    uint64_t columns = 0;
    for (const uint64_t row : cells) columns |= row;
    const auto if_any = [](uint64_t bits, Edge edge) { return bits ? edge : 0; };
    constexpr int kRest = kBlockSide - kNearEdge;
    return if_any(rows << kRest, kNorthEdge) | if_any(rows >> kRest, kSouthEdge) |
           if_any(columns << kRest, kWestEdge) | if_any(columns >> kRest, kEastEdge);
}

// Merges each band into the one before it if `belong_together` says so. The bands must be sorted by
// their first lanes. Returns those that are left.
template <class Test>
std::span<Band> merge_bands(std::span<Band> bands, Test belong_together) {
    size_t count = 0;
    for (const Band band : bands) {
        if (count > 0 && belong_together(bands[count - 1], band)) {
            Band& merged = bands[count - 1];
            merged = {uint64_t(merged.motions & band.motions),
                      std::max<uint64_t>(merged.last, band.last), merged.first};
        } else {
            bands[count++] = band;
        }
    }
    return bands.first(count);
}

std::span<Band> merge_close_bands(std::span<Band> bands, const Axis& axis) {
    return merge_bands(bands, [gap = uint64_t(2 * axis.reach())](Band before, Band band) {
        return band.first <= before.last + gap;
    });
}

// Adds the bands of the next axis, unless some band obeys nothing or they don't fit.
void add_axis(Summary& summary, int axis, std::span<Band> bands) {
    const size_t start = summary.starts[axis], room = Summary::kMaxBands - start;
    // Merging neighbours that move alike loses only the chance of other traffic between them.
    if (bands.size() > room)
        bands = merge_bands(bands, [](Band a, Band b) { return a.motions == b.motions; });
    if (bands.size() > room ||
        std::any_of(bands.begin(), bands.end(), [](Band band) { return !band.motions; })) {
        bands = {};
        summary.axes &= ~(1 << axis);
    }
    std::copy(bands.begin(), bands.end(), summary.bands + start);
    summary.starts[axis + 1] = uint8_t(start + bands.size());
}

void begin_summary(Summary& summary, uint8_t axes, uint8_t edges) {
    summary.axes = axes, summary.edges = edges;
    std::fill(std::begin(summary.starts), std::end(summary.starts), 0);
}

}  // namespace

Summary summarise_cells(const CellBlock& before, const CellBlock& after) {
    Summary summary;
    constexpr uint64_t kInner = ~uint64_t(0) << 2 * kBeat >> kBeat;  // rows, or columns
    const uint64_t rows_before = occupied_rows(before), rows_after = occupied_rows(after);
    begin_summary(summary, kAllAxes, edges_near(before, rows_before));
    for (int index = 0; index < kAxisCount; ++index) {
        const Axis& axis = kAxes[index];
        const LaneSet occupied = lanes_of(rows_before, axis, [&](size_t y) { return before[y]; });
        Band lanes[2 * kBlockSide], *end = lanes;
        for (const uint64_t first : {0, 64}) {
            for_each_bit(uint64_t(occupied >> first),
                         [&](size_t bit) { *end++ = {0, first + bit, first + bit}; });
        }
        const std::span<Band> bands = merge_close_bands({lanes, end}, axis);
        for (int motion = 0; motion < kMotionCount; ++motion) {
            const int dx = kDirections[motion] * axis.dx, dy = kDirections[motion] * axis.dy;
            const uint64_t rows = (rows_after | std::rotl(rows_before, dy)) & kInner;
            const LaneSet wrong = lanes_of(rows, axis, [&](size_t y) {
                return (after[y] ^ std::rotl(before[y - dy], dx)) & kInner;
            });
            for (Band& band : bands) {
                if (!(wrong & lanes_within_reach(band, axis))) band.motions |= 1 << motion;
            }
        }
        add_axis(summary, index, bands);
    }
    return summary;
}

void SummaryJoiner::begin(int level) {
    side_ = 1 << level, axes_ = kAllAxes, edges_ = 0;
    for (std::vector<Band>& bands : bands_) bands.clear();
}

void SummaryJoiner::add(const Summary& part, PartPlace place) {
    const uint32_t slack = side_ - (1 << place.level);
    axes_ &= part.axes;
    edges_ |= part.edges & ((place.y == 0) * kNorthEdge | (place.y == slack) * kSouthEdge |
                            (place.x == 0) * kWestEdge | (place.x == slack) * kEastEdge);
    for_each_bit(uint64_t(axes_), [&](size_t axis) {
        const uint64_t shift = kAxes[axis].first_lane(place.x, place.y, slack);
        for (const Band band : part.bands_along(axis))
            bands_[axis].push_back({band.motions, band.last + shift, band.first + shift});
    });
}

// A cell of the square sees only what it sees in one of the parts, so a band that is made of the
// parts' bands obeys the motions that all of those obey.
Summary SummaryJoiner::finish() {
    Summary summary;
    begin_summary(summary, axes_, edges_);
    for (int axis = 0; axis < kAxisCount; ++axis) {
        std::vector<Band>& bands = bands_[axis];
        if (!(axes_ >> axis & 1)) bands.clear();
        std::sort(bands.begin(), bands.end(),
                  [](Band a, Band b) { return uint32_t(a.first) < uint32_t(b.first); });
        add_axis(summary, axis, merge_close_bands(bands, kAxes[axis]));
    }
    return summary;
}

}  // namespace hashlife
