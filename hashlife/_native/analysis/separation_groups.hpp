// Running cells one generation at a time, while keeping track of which ones affect each other.
//
// Every cell carries the label of its group. Cells that touch start as one group, and a new cell
// joins the group that gave birth to it. Groups merge when they touch, or when a cell that sees
// several of them turns out otherwise than it would for each alone. So at any time, every group has
// run in company just as it would have alone.
//
// This is a second stepper beside the kernel, because the kernel keeps one bit for a cell and has
// no room for a label. The kernel would have to run each group alone. For a young soup that
// took 8 times as long, before any check of which group affects which.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "analysis/separation_memory.hpp"

namespace hashlife {

// A 3x3 block of cells is nine bits: from the highest, NW N NE W C E SW S SE.
constexpr int kCentreBit = 4;

constexpr int64_t kReach = 2;  // cells farther apart than this have no neighbour in common

struct BlockRule {
    std::array<uint8_t, 64> table;  // the next state of the centre of each block, a bit each
    unsigned touching;              // the block's cells that touch its centre, and the centre

    bool lives(unsigned block) const { return table[block / 8] >> block % 8 & 1; }
};

struct Point {
    int64_t y, x;  // in this order, so that points sort into reading order

    auto operator<=>(const Point&) const = default;
};

using Cells = List<Point>;  // always in reading order

// The index of the first cell that is not before this point in reading order.
uint32_t first_from(const auto& cells, Point point) {
    return uint32_t(std::lower_bound(cells.begin(), cells.end(), point) - cells.begin());
}

// Its edges are inside it.
struct Rectangle {
    int64_t left, top, right, bottom;

    static Rectangle around(Point p) { return {p.x, p.y, p.x, p.y}; }
    bool holds(Point p) const { return left <= p.x && p.x <= right && top <= p.y && p.y <= bottom; }
    int64_t span() const { return std::max(right - left, bottom - top) + 1; }
    Rectangle padded(int64_t margin) const {
        return {left - margin, top - margin, right + margin, bottom + margin};
    }
    void include(const Rectangle& other) {
        left = std::min(left, other.left), right = std::max(right, other.right);
        top = std::min(top, other.top), bottom = std::max(bottom, other.bottom);
    }
};

using Label = uint32_t;  // at first, one for each set of touching cells
constexpr uint32_t kNoIndex = ~0u;

struct LabelledCell : Point {
    Label label;
};
using LabelledCells = List<LabelledCell>;  // always in reading order

// Calls visit(bit, index) for each live cell in the 3x3 block round cells[centre]. The search of
// the rows above and below starts at those two indexes, and moves them forward.
void for_each_in_block(const LabelledCells& cells, uint32_t centre, uint32_t& above,
                       uint32_t& below, auto visit) {
    const Point middle = cells[centre];
    const auto scan = [&](int dy, uint32_t& from) {
        const int64_t y = middle.y + dy;
        while (from < cells.size() && cells[from] < Point{y, middle.x - 1}) ++from;
        for (uint32_t i = from; i < cells.size() && cells[i] <= Point{y, middle.x + 1}; ++i) {
            visit(kCentreBit - 3 * dy - int(cells[i].x - middle.x), i);
        }
    };
    uint32_t beside = centre ? centre - 1 : 0;
    scan(-1, above), scan(0, beside), scan(1, below);
}

// What is known of a group. It is kept up only under the group's root label.
struct Group {
    uint32_t size_at_start = 0, size = 0;
    uint32_t first = kNoIndex;  // the index of its first cell now
    Rectangle box_at_start, box;
    Rectangle covered;  // by all its generations so far
    // These two are for the caller to set. A merge passes them on.
    bool has_unclaimed_cells = true, abandoned = false;
};

class Groups {
public:
    Groups(Mutator& mutator, const BlockRule& rule, const Cells& cells);

    // Runs one generation, and drops the cells that are then outside `kept`.
    void step(const Rectangle& kept);
    // Merges each pair, and then whatever groups this shows to have affected each other.
    void merge_pairs(const List<std::array<Label, 2>>& pairs);

    // The label that stands for the whole group: the least of those that it has merged.
    Label root(Label label) {
        while (links_[label].parent != label) {
            label = links_[label].parent = links_[links_[label].parent].parent;
        }
        return label;
    }
    Label labels() const { return Label(groups_.size()); }
    bool is_root(Label label) const { return links_[label].parent == label; }
    Group& operator[](Label root) { return groups_[root]; }

    // The cells at the start keep their first labels. The cells now carry root labels.
    const LabelledCells& start() const { return start_; }
    const LabelledCells& now() const { return now_; }

    // These three visit a group's labels or cells for as long as `test` returns true.
    bool all_labels(Label root, auto test) const {
        Label label = root;
        do {
            if (!test(label)) return false;
        } while ((label = links_[label].next_in_group) != root);
        return true;
    }
    bool all_at_start(Label root, auto test) const {
        return all_labels(root, [&](Label label) {
            return all_linked(start_, next_at_start_, links_[label].first_at_start, test);
        });
    }
    bool all_now(Label root, auto test) const {
        return all_linked(now_, next_now_, groups_[root].first, test);
    }

private:
    struct Links {
        Label parent;         // in a union-find forest
        Label next_in_group;  // in a ring
        uint32_t first_at_start = kNoIndex;
    };

    // A 3x3 block that may hold cells of several groups.
    struct Contact {
        unsigned block;
        std::array<Label, 9> labels;  // by bit
        uint32_t child;               // the index in next_ of the cell at its centre, if it lives
    };

    // How a contact's block divides among the groups.
    struct Shares {
        int groups = 0;
        int fertile = 0;          // the groups whose own cells alone would make the centre live
        Label parent = kNoIndex;  // one of those
    };

    static bool all_linked(const LabelledCells& cells, const List<uint32_t>& next, uint32_t index,
                           auto& test) {
        while (index != kNoIndex && test(cells[index])) index = next[index];
        return index == kNoIndex;
    }

    void label_touching_cells();
    void merge(Label a, Label b);
    void merge_cells(const Contact& contact, unsigned cells);
    const LabelledCell* step_row(const LabelledCell* top, int64_t y);
    void note_contact(unsigned block, std::array<const LabelledCell*, 3> next);
    Shares shares_of(const Contact& contact);
    void resolve_contacts();
    void list_cells_by_group();

    Mutator& mutator_;
    const BlockRule& rule_;
    LabelledCells start_, now_, next_;
    List<uint32_t> next_at_start_, next_now_;  // for each cell, the next with its label
    List<Links> links_;                        // by label
    List<Group> groups_;                       // by label
    List<Contact> contacts_;
};

}  // namespace hashlife
