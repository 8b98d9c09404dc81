#include "analysis/separation_groups.hpp"

#include <limits>
#include <utility>

#include "store/arena.hpp"

namespace hashlife {
namespace {

constexpr int64_t kPastAllCells = std::numeric_limits<int64_t>::max();

}  // namespace

Groups::Groups(Mutator& mutator, const BlockRule& rule, const Cells& cells)
    : mutator_(mutator), rule_(rule) {
    start_.reserve(cells.size());
    for (const Point cell : cells) start_.push_back({cell, kNoIndex});
    label_touching_cells();
    now_ = start_;
}

void Groups::label_touching_cells() {
    const auto count = uint32_t(start_.size());
    // Each cell points to an earlier one that it is connected to, or else to itself.
    List<uint32_t> earlier(count);
    const auto earliest = [&](uint32_t index) {
        while (earlier[index] != index) index = earlier[index] = earlier[earlier[index]];
        return index;
    };
    for (uint32_t index = 0, above = 0, below = 0; index < count; ++index) {
        mutator_.safepoint();
        earlier[index] = index;
        for_each_in_block(start_, index, above, below, [&](int bit, uint32_t other) {
            if (other >= index || !(rule_.touching >> bit & 1)) return;
            const uint32_t a = earliest(index), b = earliest(other);
            earlier[std::max(a, b)] = std::min(a, b);
        });
    }
    next_at_start_.resize(count);
    for (uint32_t index = 0; index < count; ++index) {
        LabelledCell& cell = start_[index];
        const Rectangle here = Rectangle::around(cell);
        if (earlier[index] == index) {
            cell.label = labels();
            links_.push_back({.parent = cell.label, .next_in_group = cell.label});
            groups_.push_back({.box_at_start = here, .box = here, .covered = here});
        } else {
            cell.label = start_[earlier[index]].label;
        }
        next_at_start_[index] = std::exchange(links_[cell.label].first_at_start, index);
        Group& group = groups_[cell.label];
        ++group.size_at_start;
        group.box_at_start.include(here);
        group.covered = group.box_at_start;
    }
}

void Groups::merge(Label a, Label b) {
    if ((a = root(a)) == (b = root(b))) return;
    if (b < a) std::swap(a, b);
    links_[b].parent = a;
    std::swap(links_[a].next_in_group, links_[b].next_in_group);
    Group &kept = groups_[a], &lost = groups_[b];
    kept.size_at_start += lost.size_at_start;
    kept.box_at_start.include(lost.box_at_start);
    kept.covered.include(lost.covered);
    kept.has_unclaimed_cells |= lost.has_unclaimed_cells;
    kept.abandoned |= lost.abandoned;
}

void Groups::merge_cells(const Contact& contact, unsigned cells) {
    const Label first = contact.labels[std::countr_zero(cells)];
    for_each_bit(cells, [&](int bit) { merge(first, contact.labels[bit]); });
}

void Groups::merge_pairs(const List<std::array<Label, 2>>& pairs) {
    for (const auto& [a, b] : pairs) merge(a, b);
    resolve_contacts();
    list_cells_by_group();
}

void Groups::step(const Rectangle& kept) {
    next_.clear();
    now_.push_back({{kPastAllCells, kPastAllCells}, kNoIndex});
    const LabelledCell* top = now_.data();  // the first cell that is not above row y - 1
    for (int64_t y = -kPastAllCells; top->y != kPastAllCells;) {
        mutator_.safepoint();
        y = std::max(y + 1, top->y - 1);
        top = step_row(top, y);
    }
    resolve_contacts();
    std::erase_if(next_, [&](Point cell) { return !kept.holds(cell); });
    now_.swap(next_);
    list_cells_by_group();
}

// Slides a 3x3 block along row y, skipping the gaps. Returns the first cell not above that row.
const LabelledCell* Groups::step_row(const LabelledCell* top, int64_t y) {
    std::array<const LabelledCell*, 3> next{top};  // in each of the block's rows
    for (int row = 1; row < 3; ++row) {
        for (next[row] = next[row - 1]; next[row]->y < y - 1 + row;) ++next[row];
    }
    const LabelledCell* const middle = next[1];
    const auto next_x = [&](int row) {
        return next[row]->y == y - 1 + row ? next[row]->x : kPastAllCells;
    };
    std::array<int64_t, 3> xs{next_x(0), next_x(1), next_x(2)};
    // x is the block's right-hand column.
    for (int64_t x; (x = std::min({xs[0], xs[1], xs[2]})) != kPastAllCells;) {
        Label label = kNoIndex;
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
            if (rule_.lives(block)) next_.push_back({{y, x - 1}, label});
        }
    }
    return middle;
}

// The block's cells are the ones just before `next` in each row.
void Groups::note_contact(unsigned block, std::array<const LabelledCell*, 3> next) {
    Contact contact{block, {}, rule_.lives(block) ? uint32_t(next_.size()) : kNoIndex};
    for_each_bit(block, [&](int bit) { contact.labels[bit] = (--next[2 - bit / 3])->label; });
    contact.block &= rule_.touching;  // the rule is blind to the others
    if (contact.block) contacts_.push_back(contact);
}

Groups::Shares Groups::shares_of(const Contact& contact) {
    Shares shares;
    for (unsigned rest = contact.block, share; rest; rest &= ~share, ++shares.groups) {
        const Label group = root(contact.labels[std::countr_zero(rest)]);
        share = 0;
        for_each_bit(rest, [&](int bit) { share |= (root(contact.labels[bit]) == group) << bit; });
        if (rule_.lives(share)) ++shares.fertile, shares.parent = group;
    }
    return shares;
}

// Merges the groups that touch or affect each other, and gives each new cell its parent's label.
// It merges in rounds, so that the outcome doesn't depend on the order of the cells. A harmless
// contact of three groups is kept for later, since it may not be harmless once two have merged.
void Groups::resolve_contacts() {
    for (const Contact& contact : contacts_) {
        if (contact.block >> kCentreBit & 1) merge_cells(contact, contact.block);
    }
    List<Contact> clashes;
    do {
        clashes.clear();
        std::erase_if(contacts_, [&](Contact& contact) {
            mutator_.safepoint();
            const Shares shares = shares_of(contact);
            const bool clash = shares.fertile != int(rule_.lives(contact.block));
            if (const uint32_t child = std::exchange(contact.child, kNoIndex); child != kNoIndex) {
                next_[child].label =
                    clash ? contact.labels[std::countr_zero(contact.block)] : shares.parent;
            }
            if (clash) clashes.push_back(contact);
            return clash || shares.groups < 3;
        });
        for (const Contact& contact : clashes) merge_cells(contact, contact.block);
    } while (!clashes.empty());
}

void Groups::list_cells_by_group() {
    for (Group& group : groups_) group.first = kNoIndex, group.size = 0;
    next_now_.resize(now_.size());
    for (auto index = uint32_t(now_.size()); index--;) {
        LabelledCell& cell = now_[index];
        Group& group = groups_[cell.label = root(cell.label)];
        next_now_[index] = std::exchange(group.first, index);
        if (!group.size++) group.box = Rectangle::around(cell);
        group.box.include(Rectangle::around(cell));
    }
    for (Group& group : groups_) {
        if (group.size) group.covered.include(group.box);
    }
}

}  // namespace hashlife
