#include "analysis/separation_claims.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace hashlife {
namespace {

// A group that grows past this is taken for an explosion, and abandoned.
constexpr uint64_t kGrowthFactor = 16, kGrowthCells = 256;

// A search for ships alone goes past this generation only while some group could be a slow ship.
constexpr int64_t kShipPatience = 128;
// A group whose first cells are all alive again, this late, stays put as a gun does. Sooner than
// this, a small ship may only be swelling.
constexpr int64_t kLeastStay = 16;

// A group of `size` cells that was back after `period` generations, moved by (dx, dy).
struct Claim {
    int64_t period, dx, dy;
    uint32_t size;
    Rectangle covered;

    bool moves() const { return dx || dy; }
    bool has_velocity_of(const Claim& other) const {
        return dx * other.period == other.dx * period && dy * other.period == other.dy * period;
    }
    // A box that holds it from the start to this generation, with all that it could affect.
    Rectangle path(int64_t generation) const {
        const int64_t x = generation / period * dx, y = generation / period * dy;
        return {covered.left + std::min<int64_t>(x, 0), covered.top + std::min<int64_t>(y, 0),
                covered.right + std::max<int64_t>(x, 0) + kReach,
                covered.bottom + std::max<int64_t>(y, 0) + kReach};
    }
};

// The last generation from `now` to `end` at which two objects of different velocities may be
// within reach of each other, or 0 if there is none. Each is taken as a box that moves smoothly.
int64_t last_encounter(const Claim& a, const Claim& b, int64_t now, int64_t end) {
    double first = double(now), last = double(end);
    // On one axis, they are near while `a` has gained between `least` and `most` cells on `b`.
    const auto narrow = [&](int64_t least, int64_t most, int64_t a_move, int64_t b_move) {
        // An object lags behind its box by up to a period's move, and one cell is for rounding.
        const int64_t slack = kReach + std::abs(a_move) + std::abs(b_move) + 1;
        least -= slack, most += slack;
        const int64_t gain = a_move * b.period - b_move * a.period;
        if (!gain) return least <= 0 && 0 <= most;
        const double per_cell = double(a.period * b.period) / double(gain);
        const double from = double(least) * per_cell, to = double(most) * per_cell;
        first = std::max(first, std::min(from, to)), last = std::min(last, std::max(from, to));
        return first <= last;
    };
    const Rectangle &p = a.covered, &q = b.covered;
    const bool meet = narrow(q.left - p.right, q.right - p.left, a.dx, b.dx) &&
                      narrow(q.top - p.bottom, q.bottom - p.top, a.dy, b.dy);
    return meet ? int64_t(std::ceil(last)) : 0;
}

class Separator {
public:
    Separator(Mutator& mutator, const BlockRule& rule, const Search& search, const Cells& cells)
        : mutator_(mutator),
          rule_(rule),
          search_(search),
          groups_(mutator, rule, cells),
          claim_of_(groups_.labels(), kNoIndex),
          last_attempt_(groups_.labels()) {}

    Claims run() {
        int64_t watch_until = 0;
        for (bool waiting = true; waiting && generation_ < search_.max_generations;) {
            groups_.step(light_cone());
            ++generation_;
            claim_those_back();
            if (search_.goal == Goal::kShips && !may_hold_slow_ship()) break;
            waiting = generation_ < watch_until || any_candidate();
            if (!waiting && search_.goal != Goal::kAnyObjects) {
                waiting = generation_ < (watch_until = last_meeting());
            }
        }
        return answer();
    }

private:
    // What lies outside this can't reach an object of the core in the generations that are left.
    Rectangle light_cone() const {
        const int64_t generations_left = search_.max_generations - generation_;
        return search_.core.padded(search_.max_span + kReach + generations_left);
    }

    // ---- Which groups are worth waiting for

    // Whether the label is the root of a group that could be in an object with cells in the core.
    bool matters(Label label) {
        const Group& group = groups_[label];
        if (!groups_.is_root(label) || group.abandoned || !group.size) return false;
        const Rectangle& core = search_.core;
        Rectangle reach = group.covered;
        reach.include(Rectangle::around({std::clamp(reach.top, core.top, core.bottom),
                                         std::clamp(reach.left, core.left, core.right)}));
        return reach.span() <= search_.max_span;
    }

    // Whether the group was claimed, and has met nothing since.
    bool is_object(Label root) {
        const uint32_t claim = claim_of_[root];
        return claim != kNoIndex && claims_[claim].size == groups_[root].size_at_start;
    }

    bool is_candidate(Label label) {
        const bool done = search_.goal == Goal::kAnyObjects ? !groups_[label].has_unclaimed_cells
                                                            : is_object(label);
        return !done && matters(label);
    }

    bool any_candidate() {
        for (Label label = 0; label < groups_.labels(); ++label) {
            if (is_candidate(label)) return true;
        }
        return false;
    }

    // Whether a search for ships alone has to go on. It gives up on the groups that stay put.
    bool may_hold_slow_ship() {
        if (generation_ < kLeastStay || search_.max_generations <= kShipPatience) return true;
        const auto is_alive = [&](Point cell) {
            return std::binary_search(groups_.now().begin(), groups_.now().end(), cell);
        };
        bool found = generation_ < kShipPatience;
        for (Label label = 0; label < groups_.labels(); ++label) {
            if (!groups_[label].has_unclaimed_cells || !matters(label)) continue;
            groups_[label].has_unclaimed_cells = !groups_.all_at_start(label, is_alive);
            found |= groups_[label].has_unclaimed_cells;
        }
        return found;
    }

    // A generation by which any two objects have met, if they do in this search. Neighbours of one
    // velocity show all their phases together in a common period. Others meet as their paths cross.
    int64_t last_meeting() {
        const int64_t end = search_.max_generations;
        struct Track {
            const Claim* claim;
            Rectangle path;
            int64_t common_period;  // with its neighbours
        };
        List<Track> tracks;
        bool all_done = true;  // as in a field of gliders, where the pairs needn't be looked at
        for (Label label = 0; label < groups_.labels(); ++label) {
            if (!is_object(label) || !matters(label)) continue;
            const Claim& claim = claims_[claim_of_[label]];
            tracks.push_back({&claim, claim.path(end), claim.period});
            all_done &= generation_ % claim.period == 0 && claim.has_velocity_of(*tracks[0].claim);
        }
        if (all_done) return generation_;
        std::sort(tracks.begin(), tracks.end(),
                  [](const Track& a, const Track& b) { return a.path.left < b.path.left; });
        int64_t last = 0;
        for (auto a = tracks.begin(); a != tracks.end(); ++a) {
            for (auto b = a + 1; b != tracks.end() && b->path.left <= a->path.right; ++b) {
                mutator_.safepoint();
                if (a->path.top > b->path.bottom || b->path.top > a->path.bottom) continue;
                if (a->claim->has_velocity_of(*b->claim)) {
                    a->common_period = std::lcm(a->common_period, b->claim->period);
                    b->common_period = std::lcm(b->common_period, a->claim->period);
                    last = std::max({last, a->common_period, b->common_period});
                } else {
                    last = std::max(last, last_encounter(*a->claim, *b->claim, generation_, end));
                }
                if (last >= end) return end;
            }
        }
        return last;
    }

    // ---- Which groups are back

    // All are found before any is merged, so that none depends on which was looked at first.
    void claim_those_back() {
        returns_.clear(), renewals_.clear();
        for (Label label = 0; label < groups_.labels(); ++label) {
            Group& group = groups_[label];
            group.abandoned |= group.size > kGrowthFactor * group.size_at_start + kGrowthCells;
        }
        if (generation_ < search_.min_generations) return;
        is_back_.assign(groups_.labels(), false);
        for (Label label = 0; label < groups_.labels(); ++label) {
            if (!is_back_[label] && is_candidate(label) && !try_move(label, 0, 0)) try_moves(label);
        }
        if (!renewals_.empty()) groups_.merge_pairs(renewals_);
        for (const auto& [label, claim] : returns_) {
            const Label root = groups_.root(label);
            if (groups_[root].size_at_start == claim.size) record(root, claim);
        }
    }

    void record(Label root, const Claim& claim) {
        groups_[root].has_unclaimed_cells = false;
        if (claim.moves() && search_.goal != Goal::kLargestObjects) {
            Cells& ship = ships_.emplace_back();
            ship.reserve(claim.size);
            groups_.all_at_start(root, [&](Point cell) {
                ship.push_back(cell);
                return true;
            });
            std::sort(ship.begin(), ship.end());
        }
        groups_.all_labels(root, [&](Label label) {
            claim_of_[label] = uint32_t(claims_.size());
            return true;
        });
        claims_.push_back(claim);
    }

    // Tries each move that could have brought the group's first cell to where it is. That cell
    // would be a copy of one that had the same neighbours at the start. The neighbours that are in
    // other groups may be part of the same object or not, so each choice of them is tried.
    void try_moves(Label label) {
        const Group& group = groups_[label];
        const LabelledCells& now = groups_.now();
        const Point cell = now[group.first];
        unsigned own = 0, others = 0;
        uint32_t above = first_from(now, {cell.y - 1, cell.x - 1});
        uint32_t below = first_from(now, {cell.y + 1, cell.x - 1});
        for_each_in_block(now, group.first, above, below, [&](int bit, uint32_t index) {
            (now[index].label == label ? own : others) |= rule_.touching & 1u << bit;
        });
        // The move is no faster than light, and takes the group's first box onto part of its last.
        const Rectangle &from = group.box_at_start, &to = group.box;
        const Rectangle sources{cell.x - std::min(generation_, to.right - from.left),
                                cell.y - std::min(generation_, to.bottom - from.top),
                                cell.x + std::min(generation_, from.right - to.left),
                                cell.y + std::min(generation_, from.bottom - to.top)};
        for (unsigned chosen = others;; chosen = (chosen - 1) & others) {
            const Cells& alike = start_cells_with(own | chosen);
            auto source = alike.begin();
            const auto skip_to = [&](int64_t y) {
                source = std::lower_bound(source, alike.end(), Point{y, sources.left});
            };
            for (skip_to(sources.top); source != alike.end() && source->y <= sources.bottom;) {
                if (!sources.holds(*source)) {
                    skip_to(source->y + (source->x >= sources.left));
                } else if (try_move(label, cell.x - source->x, cell.y - source->y)) {
                    return;
                } else {
                    ++source;
                }
            }
            if (!chosen) return;
        }
    }

    const Cells& start_cells_with(unsigned block) {
        if (start_by_block_.empty()) {
            start_by_block_.resize(512);
            const LabelledCells& start = groups_.start();
            for (uint32_t index = 0, above = 0, below = 0; index < start.size(); ++index) {
                mutator_.safepoint();
                unsigned its_block = 0;
                for_each_in_block(start, index, above, below,
                                  [&](int bit, uint32_t) { its_block |= 1 << bit; });
                start_by_block_[its_block & rule_.touching].push_back(start[index]);
            }
        }
        return start_by_block_[block];
    }

    // A group can renew others without ever meeting them: its sparks, or the gliders that it sends
    // to an eater. So this takes in the groups whose first cells it now supplies, those that supply
    // its own, and so on. They are back together if no cell on either side lacks a partner.
    bool try_move(Label label, int64_t dx, int64_t dy) {
        last_attempt_[label] = ++attempt_;
        taken_.assign(1, label);
        const auto take_group_at = [&](const LabelledCells& cells, Point point) {
            mutator_.safepoint();
            const uint32_t index = first_from(cells, point);
            if (index == cells.size() || cells[index] != point) return false;
            const Label other = groups_.root(cells[index].label);
            if (std::exchange(last_attempt_[other], attempt_) != attempt_) taken_.push_back(other);
            return true;
        };
        const auto has_source = [&](Point cell) {
            return take_group_at(groups_.start(), {cell.y - dy, cell.x - dx});
        };
        const auto has_copy = [&](Point cell) {
            return take_group_at(groups_.now(), {cell.y + dy, cell.x + dx});
        };
        Claim claim{generation_, dx, dy, 0, groups_[label].covered};
        for (size_t i = 0; i < taken_.size(); ++i) {
            const Label taken = taken_[i];
            claim.size += groups_[taken].size_at_start;
            claim.covered.include(groups_[taken].covered);
            if (groups_[taken].abandoned || claim.covered.span() > search_.max_span) return false;
            if (!groups_.all_at_start(taken, has_copy) || !groups_.all_now(taken, has_source)) {
                return false;
            }
        }
        for (const Label taken : taken_) {
            is_back_[taken] = true;
            if (taken != label) renewals_.push_back({label, taken});
        }
        returns_.emplace_back(label, claim);
        return true;
    }

    // ---- The answer

    Claims answer() {
        Claims result{List<Cells>(claims_.size()), std::move(ships_), {}};
        for (const LabelledCell& cell : groups_.start()) {
            mutator_.safepoint();
            if (const uint32_t claim = claim_of_[cell.label]; claim != kNoIndex) {
                result.objects[claim].push_back(cell);
            } else if (search_.core.holds(cell)) {
                result.unclaimed.push_back(cell);
            }
        }
        // These are the claims whose cells a larger object took over.
        std::erase_if(result.objects, [](const Cells& cells) { return cells.empty(); });
        return result;
    }

    Mutator& mutator_;
    const BlockRule& rule_;
    const Search& search_;
    Groups groups_;
    int64_t generation_ = 0;
    List<Claim> claims_;
    List<Cells> ships_;
    List<uint32_t> claim_of_;  // by label: the latest claim on its first cells
    List<Cells> start_by_block_;

    // What this generation has found.
    List<std::pair<Label, Claim>> returns_;
    List<std::array<Label, 2>> renewals_;  // groups that are back only together
    List<uint8_t> is_back_;                // by label

    // What the current try_move has taken in.
    List<Label> taken_;
    List<uint64_t> last_attempt_;  // by label
    uint64_t attempt_ = 0;
};

}  // namespace

Claims claim_objects(Mutator& mutator, const BlockRule& rule, const Cells& cells,
                     const Search& search) {
    return Separator(mutator, rule, search, cells).run();
}

}  // namespace hashlife
