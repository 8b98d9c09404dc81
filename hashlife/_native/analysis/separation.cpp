#include "analysis/separation.hpp"

#include <bit>
#include <limits>

#include "tree/readout.hpp"

namespace hashlife {
namespace {

using Label = uint32_t;  // at first, one for each set of touching cells
constexpr uint32_t kNone = ~0u;
constexpr int64_t kNowhere = std::numeric_limits<int64_t>::max();

// A group that grows past this is taken for an explosion, and no longer waited for.
constexpr uint64_t kMaxGrowthFactor = 16, kMaxGrowthCells = 256;

struct Cell : Point {
    Label label;
};

// A 3x3 block with cells of several groups. Its bits are numbered as in a rule's table.
struct Contact {
    static constexpr int kCentre = 4;

    unsigned block;
    std::array<Label, 9> labels;  // by bit
    uint32_t child;               // the place of the cell that comes alive at its centre, or kNone
};

// Calls visit(place) for each bit that is set.
void for_each_bit(unsigned bits, auto visit) {
    for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

class Separator {
public:
    Separator(Mutator& mutator, const RuleTable& rule, const Search& search,
              std::vector<Cell> cells)
        : mutator_(mutator), rule_(rule), search_(search), start_(std::move(cells)) {
        label_touching_cells();
        cells_ = start_;
    }

    Separation run() {
        Separation result;
        for (bool waiting = true; waiting && generation_ < search_.max_generations;) {
            result.work += cells_.size();
            step();
            ++generation_;
            list_cells_by_group();
            waiting = false;
            for (Label label = 0; label < groups_.size(); ++label) {
                if (is_hopeful(label) && !claim_if_back(label)) waiting = true;
            }
        }
        gather(result);
        return result;
    }

private:
    struct Group {
        Label parent, next_member;       // a union-find forest, and a ring of each tree's labels
        uint32_t claim = kNone;          // the object that this label's own first cells are in
        uint32_t last_at_start = kNone;  // of those cells; previous_ links them
        // The rest is kept up only at a root.
        uint32_t first_at_start, size_at_start = 0, unclaimed = 0;
        uint32_t first = kNone, size = 0;  // its cells now; next_cell_ links them
        Rectangle covered;
    };

    static Rectangle around(Point p) { return {p.x, p.y, p.x, p.y}; }
    bool lives(unsigned block) const { return rule_[block / 8] >> block % 8 & 1; }

    Label root(Label label) {
        while (groups_[label].parent != label) {
            label = groups_[label].parent = groups_[groups_[label].parent].parent;
        }
        return label;
    }

    void merge(Label a, Label b) {
        if ((a = root(a)) == (b = root(b))) return;
        Group &kept = groups_[std::min(a, b)], &lost = groups_[std::max(a, b)];
        lost.parent = kept.parent;
        std::swap(kept.next_member, lost.next_member);
        kept.size_at_start += lost.size_at_start;
        kept.unclaimed += lost.unclaimed;
        kept.covered.include(lost.covered);
    }

    // A cell takes the label of an earlier neighbour, so a root always holds its group's first
    // cell.
    void label_touching_cells() {
        for (uint32_t place = 0, above = 0; place < start_.size(); ++place) {
            mutator_.safepoint();
            Cell& cell = start_[place];
            const auto touch = [&](const Cell& other) {
                if (cell.label == kNone) cell.label = other.label;
                merge(cell.label, other.label);
            };
            if (place && start_[place - 1] == Point{cell.y, cell.x - 1}) touch(start_[place - 1]);
            while (start_[above] < Point{cell.y - 1, cell.x - 1}) ++above;
            for (uint32_t i = above; start_[i] <= Point{cell.y - 1, cell.x + 1}; ++i) {
                touch(start_[i]);
            }
            if (cell.label == kNone) {
                cell.label = Label(groups_.size());
                groups_.push_back({.parent = cell.label,
                                   .next_member = cell.label,
                                   .first_at_start = place,
                                   .covered = around(cell)});
            }
            Group& group = groups_[cell.label = root(cell.label)];
            ++group.size_at_start, ++group.unclaimed;
            previous_.push_back(std::exchange(group.last_at_start, place));
            group.covered.include(around(cell));
        }
    }

    // ---- One generation

    void step() {
        born_.clear();
        cells_.push_back({{kNowhere, kNowhere}, kNone});
        const Cell* top = cells_.data();  // the first cell that is not above row y - 1
        for (int64_t y = -kNowhere; top->y != kNowhere;) {
            mutator_.safepoint();
            y = std::max(y + 1, top->y - 1);
            top = step_row(top, y);
        }
        resolve_contacts();
        cells_.swap(born_);
    }

    // Slides a 3x3 block along row y, skipping the gaps. Returns the first cell not above that row.
    const Cell* step_row(const Cell* top, int64_t y) {
        std::array<const Cell*, 3> next{top};
        for (int row = 1; row < 3; ++row) {
            for (next[row] = next[row - 1]; next[row]->y < y - 1 + row;) ++next[row];
        }
        const Cell* const middle = next[1];
        const auto next_x = [&](int row) {
            return next[row]->y == y - 1 + row ? next[row]->x : kNowhere;
        };
        std::array<int64_t, 3> xs{next_x(0), next_x(1), next_x(2)};
        for (int64_t x; (x = std::min({xs[0], xs[1], xs[2]})) != kNowhere;) {
            Label label = kNone;
            int64_t mixed_until = x - 1;  // the block may hold several labels up to here
            for (unsigned block = 0;; ++x) {
                block = block << 1 & 0b110'110'110;
                for (int row = 0; row < 3; ++row) {
                    if (xs[row] != x) continue;
                    if (block && label != next[row]->label) mixed_until = x + 2;
                    label = next[row]++->label;
                    xs[row] = next_x(row);
                    block |= 1 << 3 * (2 - row);
                }
                if (!block) break;
                if (x <= mixed_until) note_contact(block, next);
                if (lives(block)) born_.push_back({{y, x - 1}, label});
            }
        }
        return middle;
    }

    // The block's cells are the last that were taken from each row.
    void note_contact(unsigned block, std::array<const Cell*, 3> next) {
        Contact contact{block, {}, lives(block) ? uint32_t(born_.size()) : kNone};
        for_each_bit(block, [&](int bit) { contact.labels[bit] = (--next[2 - bit / 3])->label; });
        contacts_.push_back(contact);
    }

    void merge_all(const Contact& contact) {
        const Label first = contact.labels[std::countr_zero(contact.block)];
        for_each_bit(contact.block, [&](int bit) { merge(first, contact.labels[bit]); });
    }

    struct Parts {
        int count = 0, fertile = 0;  // the groups, and those that alone would make the centre live
        Label parent = kNone;        // one of the latter
    };

    Parts parts_of(const Contact& contact) {
        Parts parts;
        for (unsigned rest = contact.block, part; rest; rest &= ~part, ++parts.count) {
            const Label group = root(contact.labels[std::countr_zero(rest)]);
            part = 0;
            for_each_bit(rest,
                         [&](int bit) { part |= (root(contact.labels[bit]) == group) << bit; });
            if (lives(part)) ++parts.fertile, parts.parent = group;
        }
        return parts;
    }

    // Merges in rounds, so that the outcome doesn't depend on the order of the cells. A harmless
    // contact of three groups is kept, since it may not be harmless once two of them have merged.
    void resolve_contacts() {
        for (const Contact& contact : contacts_) {
            if (contact.block >> Contact::kCentre & 1) merge_all(contact);
        }
        std::vector<Contact> clashes;
        do {
            clashes.clear();
            std::erase_if(contacts_, [&](Contact& contact) {
                mutator_.safepoint();
                const Parts parts = parts_of(contact);
                const bool clash = parts.fertile != int(lives(contact.block));
                if (clash) clashes.push_back(contact);
                const uint32_t child = std::exchange(contact.child, kNone);
                if (!clash && child != kNone) born_[child].label = parts.parent;
                return clash || parts.count < 3;
            });
            for (const Contact& contact : clashes) merge_all(contact);
        } while (!clashes.empty());
    }

    // ---- Which groups are back

    void list_cells_by_group() {
        for (Group& group : groups_) group.first = kNone, group.size = 0;
        next_cell_.resize(cells_.size());
        for (auto place = uint32_t(cells_.size()); place--;) {
            Group& group = groups_[cells_[place].label = root(cells_[place].label)];
            next_cell_[place] = std::exchange(group.first, place);
            ++group.size;
            group.covered.include(around(cells_[place]));
        }
    }

    // Whether the group may yet turn out to be part of an object with cells in the core.
    bool is_hopeful(Label label) const {
        const Group& group = groups_[label];
        if (group.parent != label || !group.unclaimed || !group.size) return false;
        if (group.size > kMaxGrowthFactor * group.size_at_start + kMaxGrowthCells) return false;
        const Rectangle& core = search_.core;
        Rectangle reach = group.covered;
        reach.include(around({std::clamp(reach.top, core.top, core.bottom),
                              std::clamp(reach.left, core.left, core.right)}));
        return reach.span() <= search_.max_span;
    }

    // If the group has moved, its first cell has become one of those that it has now, with no more
    // cells before it than the group has gained.
    bool claim_if_back(Label label) {
        if (generation_ < search_.min_generations) return false;
        if (claim_if_moved_by(label, 0, 0)) return true;
        const Group& group = groups_[label];
        const Point first = start_[group.first_at_start];
        uint32_t place = group.first;
        for (uint32_t left = group.size; left >= group.size_at_start; --left) {
            const int64_t dx = cells_[place].x - first.x, dy = cells_[place].y - first.y;
            const int64_t distance = std::max(std::abs(dx), std::abs(dy));
            if (distance && distance <= generation_ && claim_if_moved_by(label, dx, dy))
                return true;
            place = next_cell_[place];
        }
        return false;
    }

    // A group can renew others without ever meeting them: its sparks, or the gliders that it sends
    // to an eater. So this takes in the groups whose first cells it now supplies, those that supply
    // its own, and so on. They are back together if no cell on either side lacks a partner.
    bool claim_if_moved_by(Label label, int64_t dx, int64_t dy) {
        taken_in_.resize(groups_.size());
        taken_in_[label] = ++attempt_;
        taken_.assign(1, label);
        const auto take_group_at = [&](const std::vector<Cell>& cells, Point point) {
            mutator_.safepoint();
            const auto found = std::lower_bound(cells.begin(), cells.end(), point);
            if (found == cells.end() || *found != point) return false;
            const Label other = root(found->label);
            if (std::exchange(taken_in_[other], attempt_) != attempt_) taken_.push_back(other);
            return true;
        };
        Rectangle covered = groups_[label].covered;
        uint32_t size = 0;
        for (size_t i = 0; i < taken_.size(); ++i) {
            const Group& group = groups_[taken_[i]];
            covered.include(group.covered);
            if (covered.span() > search_.max_span) {
                too_wide_ = true;
                return false;
            }
            size += group.size_at_start;
            for (uint32_t at = group.first; at != kNone; at = next_cell_[at]) {
                if (!take_group_at(start_, {cells_[at].y - dy, cells_[at].x - dx})) return false;
            }
            Label member = taken_[i];
            do {
                for (auto at = groups_[member].last_at_start; at != kNone; at = previous_[at]) {
                    if (!take_group_at(cells_, {start_[at].y + dy, start_[at].x + dx}))
                        return false;
                }
            } while ((member = groups_[member].next_member) != taken_[i]);
        }
        if (taken_.size() > 1) {
            for (Label other : taken_) merge(label, other);
            resolve_contacts();
            list_cells_by_group();
            if (groups_[label = root(label)].size_at_start != size) return false;
        }
        groups_[label].unclaimed = 0;
        for (Label member = label; groups_[member].claim != claims_;) {
            groups_[member].claim = claims_;
            member = groups_[member].next_member;
        }
        ++claims_;
        return true;
    }

    void gather(Separation& result) {
        std::vector<Object> objects(claims_);
        for (const Cell& cell : start_) {
            if (const uint32_t claim = groups_[cell.label].claim; claim != kNone) {
                Object& object = objects[claim];
                if (object.shape.empty()) object.first = cell;
                object.shape.push_back(
                    {int32_t(cell.x - object.first.x), int32_t(cell.y - object.first.y)});
            } else if (search_.core.holds(cell)) {
                ++result.unidentified;
                too_wide_ |= groups_[root(cell.label)].covered.span() > search_.max_span;
            }
        }
        std::erase_if(objects, [&](const Object& object) {
            return object.shape.empty() || !search_.core.holds(object.first);
        });
        result.objects = std::move(objects);
        result.too_wide = too_wide_;
    }

    Mutator& mutator_;
    const RuleTable& rule_;
    const Search& search_;
    int64_t generation_ = 0;
    std::vector<Cell> start_, cells_, born_;      // each in reading order
    std::vector<uint32_t> previous_, next_cell_;  // by place in start_, and in cells_
    std::vector<Group> groups_;                   // by label
    std::vector<Contact> contacts_;
    uint32_t claims_ = 0;
    std::vector<Label> taken_;
    std::vector<uint64_t> taken_in_;  // by label: the last attempt that took it
    uint64_t attempt_ = 0;
    bool too_wide_ = false;
};

}  // namespace

Separation separate(Mutator& mutator, Square square, const RuleTable& rule, const Search& search) {
    std::vector<Cell> cells;
    CellReader(mutator, [&](uint64_t x, uint64_t y) {
        cells.push_back({{int64_t(y), int64_t(x)}, kNone});
    }).read(square);
    return Separator(mutator, rule, search, std::move(cells)).run();
}

std::array<Id, 4> split_window(Mutator& mutator, Square window) {
    const auto eighth = [&](int x, int y) {
        Id id = window.id;
        for (int bit = 2; bit >= 0; --bit) {
            id = mutator.quad(id).ids()[(y >> bit & 1) * 2 + (x >> bit & 1)];
        }
        return id;
    };
    const auto eighths = [&](int x, int y) {
        return Quad{eighth(x, y), eighth(x + 1, y), eighth(x, y + 1), eighth(x + 1, y + 1)};
    };
    const auto quarter = [&](int x, int y) { return mutator.join(eighths(x, y)); };
    const auto part = [&](int x, int y) {
        if (eighths(x + 1, y + 1).empty()) return kEmpty;
        return mutator.join(
            {quarter(x, y), quarter(x + 2, y), quarter(x, y + 2), quarter(x + 2, y + 2)});
    };
    return {part(1, 1), part(3, 1), part(1, 3), part(3, 3)};
}

}  // namespace hashlife
