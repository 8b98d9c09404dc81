#include "step/summaries.hpp"

#include <cstring>

#include "step/seams.hpp"

namespace hashlife {
namespace {

// Summarising a window takes one unit of effort, and each of its parts one more. These are extra.
constexpr size_t kBaseCaseEffort = 8, kBandsPerEffort = 8;

struct OutOfAllowance {};

Quad summary_question(Id node) { return {node, kEmpty, kEmpty, node ? kAsksSummary : kEmpty}; }

bool has_no_traffic(const Id* summaries, size_t count) {
    return std::find(summaries, summaries + count, kNoTraffic) != summaries + count;
}

size_t bytes_of(const Summary& summary) {
    return offsetof(Summary, bands) + summary.band_count() * sizeof(Band);
}

size_t leaves_for(const Summary& summary) { return (bytes_of(summary) - 1) / sizeof(Leaf) + 1; }

CellBlock cells_of(const Window& window) {
    CellBlock cells;
    for (int y = 0; y < kLeafSide; ++y) {
        cells[y] = window.nw->row(y) | uint64_t(window.ne->row(y)) << kLeafSide;
        cells[kLeafSide + y] = window.sw->row(y) | uint64_t(window.se->row(y)) << kLeafSide;
    }
    return cells;
}

// The rule's base case gives only the centre of a window. So this puts the cells in the middle of
// three by three leaves, and runs the four windows that those make.
CellBlock one_beat_later(const CellBlock& cells, const TwoStateRule& rule, Workspace& workspace) {
    constexpr int kHalf = kLeafSide / 2;
    Leaf padded[3][3] = {};
    for (int y = 0; y < 2 * kLeafSide; ++y) {
        const int row = (y + kHalf) % kLeafSide;
        Leaf* const leaves = padded[(y + kHalf) / kLeafSide];
        leaves[0].row(row) = uint32_t(cells[y] << kHalf);
        leaves[1].row(row) = uint32_t(cells[y] >> kHalf);
        leaves[2].row(row) = uint32_t(cells[y] >> 3 * kHalf);
    }
    const auto at = [&](int x, int y) {
        return Window{&padded[y][x], &padded[y][x + 1], &padded[y + 1][x], &padded[y + 1][x + 1]};
    };
    const Window windows[] = {at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
    Leaf later[4];
    rule.run_leaves(windows, kBeat, later, workspace.spare);
    return cells_of({later, later + 1, later + 2, later + 3});
}

}  // namespace

int64_t Summariser::summarise(int level, std::span<const Quad> windows, Id* summaries,
                              int64_t allowance) {
    allowance_ = allowance;
    try {
        summarise_windows(level, windows, summaries);
    } catch (const OutOfAllowance&) {
        // The nodes that were finished stay in the cache, so the next try gets further.
        places_.clear();
        std::fill_n(summaries, windows.size(), kNoTraffic);
    }
    return allowance - allowance_;
}

void Summariser::spend(size_t effort) {
    if ((allowance_ -= int64_t(effort)) < 0) throw OutOfAllowance{};
}

void Summariser::summarise_windows(int level, std::span<const Quad> windows, Id* summaries) {
    const size_t count = windows.size();
    const Mutator::Scratch scratch(mutator_, 4 * count);
    spend(count);
    if (level == kBaseLevel) {
        for (size_t i = 0; i < count; ++i) summaries[i] = summarise_base(windows[i]);
        return;
    }
    summarise_corners(level, windows, scratch.data());
    for (size_t i = 0; i < count; ++i)
        summaries[i] = summarise_from_corners(level, windows[i], scratch.data() + 4 * i);
}

void Summariser::summarise_nodes(int level, std::span<const Quad> questions, Id* summaries) {
    cache_.answer(questions, summaries, [&](std::span<const Quad> open, Id* answers) {
        Mutator::Scratch scratch(mutator_);
        Quad* const windows = scratch.take<Quad>(open.size());
        for (size_t i = 0; i < open.size(); ++i) windows[i] = mutator_.quad(open[i].nw);
        summarise_windows(level, {windows, open.size()}, answers);
    });
}

// Most windows are no traffic, and one corner is enough to show that. So this looks first at what
// is cached, then at one more corner of each window, and only then at the rest.
void Summariser::summarise_corners(int level, std::span<const Quad> windows, Id* corners) {
    const size_t count = 4 * windows.size();
    const Id* const quarters = &windows.front().nw;
    Mutator::Scratch scratch(mutator_, count);
    Quad* const questions = scratch.take<Quad>(count);
    for (size_t i = 0; i < count; ++i) questions[i] = summary_question(quarters[i]);
    cache_.peek({questions, count}, corners);
    for (const size_t most_per_window : {1, 4}) {
        uint8_t asked[4 * kMaxGroup];
        size_t asked_count = 0;
        for (size_t first = 0; first < count; first += 4) {
            if (has_no_traffic(corners + first, 4)) continue;
            const size_t limit = asked_count + most_per_window;
            for (size_t i = first; i < first + 4 && asked_count < limit; ++i) {
                if (quarters[i] == kEmpty || corners[i] != kEmpty) continue;
                questions[asked_count] = summary_question(quarters[i]);
                asked[asked_count++] = uint8_t(i);
            }
        }
        if (asked_count == 0) return;
        summarise_nodes(level - 1, {questions, asked_count}, scratch.data());
        for (size_t i = 0; i < asked_count; ++i) corners[asked[i]] = scratch.data()[i];
    }
}

Id Summariser::summarise_from_corners(int level, const Quad& window, const Id* corners) {
    if (has_no_traffic(corners, 4)) return kNoTraffic;
    const size_t first_place = places_.size();
    std::array<uint8_t, 4> edges;
    for (uint32_t corner = 0; corner < 4; ++corner) {
        edges[corner] = edges_of(corners[corner]);
        places_.push_back({corner % 2 << (level - 1), corner / 2 << (level - 1), level - 1});
    }
    Mutator::Scratch scratch(mutator_);
    Quad* const parts = scratch.take<Quad>(kMaxSeamParts);
    const auto [small, large] = find_seam_parts(mutator_, level, window, edges, parts, places_);
    const size_t count = small + large;
    scratch.trim(parts + count);

    const Mutator::Scratch summaries(mutator_, 4 + count);
    Id* const ids = std::copy_n(corners, 4, summaries.data());
    if (count > 0) mutator_.join_all({parts, count}, ids);
    for (size_t i = 0; i < count; ++i) parts[i] = summary_question(ids[i]);
    if (small > 0) summarise_nodes(kBaseLevel, {parts, small}, ids);
    if (large > 0) summarise_nodes(level - 1, {parts + small, large}, ids + small);
    const Id summary = join(level, summaries.data(), std::span(places_).subspan(first_place));
    places_.resize(first_place);
    return summary;
}

// Neither of these two is inlined, which keeps the frames of the recursion small.
[[gnu::noinline]] Id Summariser::summarise_base(const Quad& window) {
    spend(kBaseCaseEffort);
    const CellBlock cells = cells_of(window_of(mutator_, window));
    return write(summarise_cells(cells, one_beat_later(cells, rule_, workspace_)));
}

[[gnu::noinline]] Id Summariser::join(int level, const Id* summaries,
                                      std::span<const PartPlace> places) {
    if (has_no_traffic(summaries, places.size())) return kNoTraffic;
    joiner_.begin(level);
    for (size_t i = 0; i < places.size(); ++i) {
        if (summaries[i] == kEmpty) continue;
        const Summary part = read(summaries[i]);
        spend(1 + part.band_count() / kBandsPerEffort);
        joiner_.add(part, places[i]);
    }
    return write(joiner_.finish());
}

// The id must be rooted before the next safepoint.
Id Summariser::write(const Summary& summary) {
    if (!summary.axes) return kNoTraffic;
    const size_t count = leaves_for(summary);
    Leaf leaves[4];
    leaves[count - 1] = {};
    std::memcpy(leaves, &summary, bytes_of(summary));
    const Mutator::Scratch scratch(mutator_, 4);
    Id* const ids = scratch.data();
    mutator_.intern_all({leaves, count}, ids);
    return mutator_.join({ids[0], ids[1], ids[2], ids[3]});
}

uint8_t Summariser::edges_of(Id summary) const {
    const Leaf& first = mutator_.leaf(mutator_.quad(summary).nw);
    return reinterpret_cast<const uint8_t*>(&first)[offsetof(Summary, edges)];
}

Summary Summariser::read(Id id) const {
    Summary summary;
    auto* next = reinterpret_cast<std::byte*>(&summary);
    for (const Id leaf : mutator_.quad(id).ids()) {
        if (leaf == kEmpty) break;
        std::memcpy(next, &mutator_.leaf(leaf), sizeof(Leaf));
        next += sizeof(Leaf);
    }
    return summary;
}

}  // namespace hashlife
