#include "step/streams.hpp"

#include "step/lane_map.hpp"

// A mixture is a square to be made from others. As a Quad, it lists the square to take still lanes
// from, then that for forward lanes, then that for backward lanes, and last the lane map.
namespace hashlife {
namespace {

using Scratch = Mutator::Scratch;

// A window is a grid of 16x16 squares, and its result is the 8x8 of them in the middle.
constexpr int kGridDepth = 4, kSquaresPerResult = 64;
constexpr size_t kMaxCopiedTogether = kMaxBatch / kSquaresPerResult;

Id square_in_grid(const Mutator& mutator, const Quad& window, int x, int y) {
    const auto quarter = [&](const Quad& quad, int bit) {
        return (&quad.nw)[(x >> bit & 1) + 2 * (y >> bit & 1)];
    };
    Id square = quarter(window, kGridDepth - 1);
    for (int bit = kGridDepth - 2; bit >= 0; --bit) square = quarter(mutator.quad(square), bit);
    return square;
}

std::span<const Quad> as_quads(const Id* ids, size_t quads) {
    return {reinterpret_cast<const Quad*>(ids), quads};
}

}  // namespace

StreamCopier::Outcome StreamCopier::copy_traffic(int level, std::span<const Quad> windows,
                                                 Id* results) {
    const Scratch summaries(mutator_, windows.size());
    summariser_.summarise(level, windows, summaries.data(), INT64_MAX);
    Outcome outcome{};
    Traffic group[kMaxCopiedTogether];
    size_t count = 0;
    for (size_t i = 0; i < windows.size(); ++i) {
        if (summaries.data()[i] == kNoTraffic) {
            outcome.left.add(i);
        } else {
            group[count] = describe(level, i, summaries.data()[i]);
            outcome.opposing += !is_uniform(group[count++].map);
        }
        if (count == kMaxCopiedTogether || (count > 0 && i + 1 == windows.size()))
            copy(level, windows, {group, std::exchange(count, 0)}, results);
    }
    return outcome;
}

StreamCopier::Probe StreamCopier::probe(int level, const Quad& window, int64_t allowance) {
    const Scratch summary(mutator_, 1);
    const int64_t effort = summariser_.summarise(level, {&window, 1}, summary.data(), allowance);
    const Id id = *summary.data();
    return {effort, effort <= allowance,
            id != kNoTraffic && !std::has_single_bit(summariser_.read(id).motions())};
}

// The map is rooted in the caller's scratch.
[[gnu::noinline]] StreamCopier::Traffic StreamCopier::describe(int level, size_t index,
                                                               Id summary) {
    const Summary read = summariser_.read(summary);
    const int axis = read.axis();
    Id* const map = mutator_.root(kEmpty);
    Scratch scratch(mutator_);
    Quad* const question =
        new (scratch.take<Quad>(1)) Quad{summary, Id(level), kEmpty, kAsksLaneMap};
    cache_.answer({question, 1}, map, [&](std::span<const Quad>, Id* answer) {
        *answer = build_lane_map(mutator_, level, axis, read.bands_along(axis));
    });
    return {index, *map, axis, read.motions()};
}

void StreamCopier::copy(int level, std::span<const Quad> windows, std::span<const Traffic> group,
                        Id* results) {
    size_t count = kSquaresPerResult * group.size();
    Scratch scratch(mutator_, count + count / 3);  // for the squares of each size
    Quad* const mixtures = scratch.take<Quad>(count);
    for (size_t i = 0; i < group.size(); ++i)
        find_sources(windows[group[i].index], group[i], mixtures + kSquaresPerResult * i);
    Id* squares = scratch.data();
    mix(level - kGridDepth, {mixtures, count}, squares);
    for (; count > group.size(); squares += count, count /= 4)
        mutator_.join_all(as_quads(squares, count / 4), squares + count);
    for (const Traffic& traffic : group) results[traffic.index] = *squares++;
}

// Writes the mixtures for the 8x8 squares of a result, in the order of its tree. A full step has as
// many beats as one of these squares has cells on a side. So what moves a cell in a beat moves a
// square in a step.
void StreamCopier::find_sources(const Quad& window, const Traffic& traffic, Quad* mixtures) const {
    const Axis& axis = kAxes[traffic.axis];
    const auto source = [&](int x, int y, Motion motion) {
        if (!(traffic.motions >> motion & 1)) return kEmpty;
        const int direction = kDirections[motion];
        return square_in_grid(mutator_, window, x - direction * axis.dx, y - direction * axis.dy);
    };
    const auto visit = [&](auto& again, int x, int y, int side, Id map) -> void {
        if (map == kEmpty) {
            mixtures = std::fill_n(mixtures, side * side, Quad{});
        } else if (side == 1) {
            *mixtures++ = {source(x, y, kStill), source(x, y, kForward), source(x, y, kBackward),
                           map};
        } else {
            const std::array<Id, 4> maps = quarters_of_map(mutator_, map);
            for (int i = 0; i < 4; ++i)
                again(again, x + i % 2 * side / 2, y + i / 2 * side / 2, side / 2, maps[i]);
        }
    };
    // Each quarter of the result is the innermost quarter of a quarter of the window.
    const std::array<Id, 4> maps = quarters_of_map(mutator_, traffic.map);
    for (int i = 0; i < 4; ++i)
        visit(visit, 4 + i % 2 * 4, 4 + i / 2 * 4, 4, quarters_of_map(mutator_, maps[i])[3 - i]);
}

// Makes the squares for up to kMaxBatch mixtures, and overwrites the mixtures. The squares start
// as kEmpty. Nodes that are mixed are cached, or a regular stream would cost by its length.
void StreamCopier::mix(int level, std::span<Quad> mixtures, Id* squares) {
    Subset mixed{};
    size_t count = 0;
    for (size_t i = 0; i < mixtures.size(); ++i) {
        const auto [still, forward, backward, map] = mixtures[i];
        if (is_uniform(map)) {
            squares[i] = map == kEmpty ? kEmpty : (&mixtures[i].nw)[map - kAllMove];
        } else if ((still | forward | backward) != kEmpty) {
            mixtures[count++] = mixtures[i];
            mixed.add(i);
        }
    }
    if (count == 0) return;
    const Scratch made(mutator_, count);
    if (level == kLeafLevel) {
        for (size_t i = 0; i < count; ++i) {
            const Window leaves = window_of(mutator_, mixtures[i]);
            made.data()[i] =
                mutator_.intern(mix_leaves(*leaves.se, {leaves.nw, leaves.ne, leaves.sw}));
        }
    } else {
        cache_.answer(
            mixtures.first(count), made.data(),
            [&](std::span<const Quad> open, Id* nodes) { mix_nodes(level, open, nodes); });
    }
    mixed.scatter(mixtures.size(), made.data(), squares);
}

void StreamCopier::mix_nodes(int level, std::span<const Quad> mixtures, Id* nodes) {
    const size_t count = 4 * mixtures.size();
    Scratch squares(mutator_, count);
    Quad *const quarters = squares.take<Quad>(count), *next = quarters;
    for (const Quad& mixture : mixtures) {
        for (const Id id : mixture.ids()) prefetch_whole(mutator_.node(id));
    }
    for (const Quad& mixture : mixtures) {
        const auto quarters_of = [&](Id node) { return mutator_.quad(node).ids(); };
        const auto still = quarters_of(mixture.nw), forward = quarters_of(mixture.ne),
                   backward = quarters_of(mixture.sw), maps = quarters_of_map(mutator_, mixture.se);
        for (int i = 0; i < 4; ++i) *next++ = {still[i], forward[i], backward[i], maps[i]};
    }
    mix(level - 1, {quarters, count}, squares.data());
    mutator_.join_all(as_quads(squares.data(), mixtures.size()), nodes);
}

}  // namespace hashlife
