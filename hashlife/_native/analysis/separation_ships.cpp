#include "analysis/separation_ships.hpp"

#include <iterator>
#include <map>
#include <numeric>

namespace hashlife {
namespace {

// A ship is known by its shape only up to this size and period. Every distinct piece of a soup has
// to be run alone to find out, so these are as low as the ships of syntheses allow.
constexpr int64_t kSmallSpan = 24, kSmallPeriod = 16;
// The pieces of a small ship are at most this far apart. A ship and its target are told apart by
// trial only if they have at most so many pieces, and are at most so wide, together.
constexpr int kWidestLink = 4;
constexpr int64_t kMostPieces = 8, kCrashSpan = 40;
// The longest period of an oscillator that a ship may be about to meet.
constexpr int64_t kTargetPeriod = 64;

// A spaceship in one phase. It has no cells if there is no such ship.
struct Ship {
    Cells cells;
    int64_t period = 0;
};

Cells moved(Cells cells, int64_t dx, int64_t dy) {
    for (Point& cell : cells) cell.x += dx, cell.y += dy;
    return cells;
}

Cells from_first(const Cells& cells) { return moved(cells, -cells[0].x, -cells[0].y); }

Rectangle box_of(const Cells& cells) {
    Rectangle box = Rectangle::around(cells[0]);
    for (const Point cell : cells) box.include(Rectangle::around(cell));
    return box;
}

bool has(const Cells& cells, Point cell) {
    return std::binary_search(cells.begin(), cells.end(), cell);
}

// Whether the cells hold a copy of the piece that has moved.
bool holds_moved_copy(const Cells& cells, const Cells& piece) {
    return std::any_of(cells.begin(), cells.end(), [&](Point first) {
        const int64_t dx = first.x - piece[0].x, dy = first.y - piece[0].y;
        const auto has_copy = [&](Point cell) { return has(cells, {cell.y + dy, cell.x + dx}); };
        return (dx || dy) && std::all_of(piece.begin(), piece.end(), has_copy);
    });
}

Cells without(const Cells& cells, const Cells& others) {
    Cells rest;
    std::set_difference(cells.begin(), cells.end(), others.begin(), others.end(),
                        std::back_inserter(rest));
    return rest;
}

Cells cropped(const Cells& cells, const Rectangle& box) {
    Cells inside;
    auto cell = std::lower_bound(cells.begin(), cells.end(), Point{box.top, box.left});
    while (cell != cells.end() && cell->y <= box.bottom) {
        if (box.holds(*cell)) {
            inside.push_back(*cell++);
        } else {
            const Point next_in_box{cell->y + (cell->x > box.right), box.left};
            cell = std::lower_bound(cell, cells.end(), next_in_box);
        }
    }
    return inside;
}

class CrashFinder {
public:
    CrashFinder(Mutator& mutator, const BlockRule& rule) : mutator_(mutator), rule_(rule) {}

    // The small ships that stand among these cells and touch no others. One may be listed twice.
    // It starts from each piece for which `is_wanted` is true.
    List<Ship> small_ships(const Cells& cells, int64_t max_period, auto is_wanted) {
        List<Ship> ships;
        const auto try_piece = [&](const Cells& piece) {
            if (!is_wanted(piece) || box_of(piece).span() > kSmallSpan) return;
            const Ship& known = ship_with(from_first(piece), max_period);
            if (known.cells.empty()) return;
            Ship ship{moved(known.cells, piece[0].x, piece[0].y), known.period};
            if (stands_apart(ship.cells, cells)) ships.push_back(std::move(ship));
        };
        // A glider is one piece of touching cells, however close its neighbours are.
        for (const Cells& piece : pieces(cells, 1)) try_piece(piece);
        // A loafer is a cluster of such pieces, and its target may be in that cluster too.
        for (const Cells& cluster : pieces(cells, kWidestLink)) {
            if (!is_wanted(cluster) || box_of(cluster).span() > kCrashSpan) continue;
            const List<Cells> parts = pieces(cluster, 1);
            if (parts.size() < 2 || std::ssize(parts) > kMostPieces) continue;
            try_piece(cluster);
            for (const Cells& part : parts) try_piece(without(cluster, part));
        }
        return ships;
    }

    // Whether the ship flies for a period once the objects round it are taken away.
    bool meets_only_objects(const Ship& ship, const Cells& cells) {
        const Rectangle box = box_of(ship.cells);
        const int64_t generations = std::max<int64_t>(ship.period, 2);
        // Only the cells in this box can meet the ship in time, even at the speed of light.
        const Rectangle near = box.padded(2 * generations + kReach);
        const Search targets{Goal::kAnyObjects, near, 2, kTargetPeriod,
                             box.padded(kCrashMargin).span()};
        Cells company =
            claim_objects(mutator_, rule_, surroundings(ship.cells, cells), targets).unclaimed;
        company.insert(company.end(), ship.cells.begin(), ship.cells.end());
        std::sort(company.begin(), company.end());
        const Search flight{Goal::kAnyObjects, box, 2, generations, near.span()};
        const List<Cells> flying = claim_objects(mutator_, rule_, company, flight).ships;
        return std::find(flying.begin(), flying.end(), ship.cells) != flying.end();
    }

private:
    // The cells round a ship, less the small ships. Those are objects already, and if they stayed,
    // their own crashes would hide that what they hit is an object too.
    Cells surroundings(const Cells& ship, const Cells& cells) {
        const Rectangle outer = box_of(ship).padded(kCrashMargin), inner = outer.padded(-1);
        const Cells around = cropped(cells, outer);
        Cells left_out = ship;
        const auto leave_out = [&](const Cells& these) {
            left_out.insert(left_out.end(), these.begin(), these.end());
        };
        // A piece that the crop may have cut would explode.
        for (const Cells& piece : pieces(around, 1)) {
            if (!std::all_of(piece.begin(), piece.end(),
                             [&](Point cell) { return inner.holds(cell); })) {
                leave_out(piece);
            }
        }
        // A larger ship that this one is part of stays: its other parts are what this one meets.
        for (const Ship& other : small_ships(around, kSmallPeriod, [](auto&) { return true; })) {
            if (!has(other.cells, ship[0])) leave_out(other.cells);
        }
        std::sort(left_out.begin(), left_out.end());
        return without(around, left_out);
    }

    bool touches(int64_t dx, int64_t dy) const {
        return std::max(std::abs(dx), std::abs(dy)) <= 1 &&
               rule_.touching >> (kCentreBit - 3 * dy - dx) & 1;
    }

    // The sets of cells that are connected by links of up to this length. A link of 1 is a touch.
    List<Cells> pieces(const Cells& cells, int link) {
        const auto count = uint32_t(cells.size());
        List<uint32_t> earlier(count);  // a union-find forest, whose roots are first cells
        std::iota(earlier.begin(), earlier.end(), 0);
        const auto first = [&](uint32_t index) {
            while (earlier[index] != index) index = earlier[index] = earlier[earlier[index]];
            return index;
        };
        std::array<uint32_t, kWidestLink + 1> row_starts{};  // by the number of rows above the cell
        for (uint32_t index = 0; index < count; ++index) {
            mutator_.safepoint();
            const auto [y, x] = cells[index];
            for (int up = 0; up <= link; ++up) {
                uint32_t& start = row_starts[up];
                while (cells[start] < Point{y - up, x - link}) ++start;
                for (uint32_t i = start; i < index && cells[i] <= Point{y - up, x + link}; ++i) {
                    if (link == 1 && !touches(cells[i].x - x, -up)) continue;
                    const uint32_t a = first(index), b = first(i);
                    earlier[std::max(a, b)] = std::min(a, b);
                }
            }
        }
        List<Cells> found;
        List<uint32_t> piece_of(count);  // by first cell
        for (uint32_t index = 0; index < count; ++index) {
            if (first(index) == index) {
                piece_of[index] = uint32_t(found.size());
                found.emplace_back();
            }
            found[piece_of[first(index)]].push_back(cells[index]);
        }
        return found;
    }

    // Whether all the ship's cells are alive, and no other cell touches them.
    bool stands_apart(const Cells& ship, const Cells& cells) const {
        for (const auto [y, x] : ship) {
            for (int dy = -1; dy <= 1; ++dy) {
                for (int dx = -1; dx <= 1; ++dx) {
                    const Point cell{y + dy, x + dx};
                    if (touches(dx, dy) && has(cells, cell) != has(ship, cell)) return false;
                }
            }
        }
        return true;
    }

    const Ship& ship_with(const Cells& piece, int64_t max_period) {
        const auto [entry, is_new] = ships_by_piece_.try_emplace({max_period, piece});
        if (is_new) entry->second = run_alone(piece, max_period);
        return entry->second;
    }

    // The ship that consists of this piece and perhaps some sparks, as an LWSS does. Without the
    // sparks the piece still turns into the ship. So we run it until it repeats, and look at where
    // that ship would have been at the start.
    Ship run_alone(const Cells& piece, int64_t max_period) {
        const size_t most_cells = 3 * piece.size() + 8;  // small ships never swell more than this
        const Rectangle light_cone = box_of(piece).padded(2 * max_period);
        Groups groups(mutator_, rule_, piece);
        List<Cells> phases{piece};
        // Most pieces never show a copy of themselves, and so need only half of the run.
        for (int64_t now = 1, last = max_period; now <= last; ++now) {
            groups.step(light_cone);
            if (groups.now().empty() || groups.now().size() > most_cells) return {};
            phases.emplace_back(groups.now().begin(), groups.now().end());
            if (now <= max_period && holds_moved_copy(phases.back(), piece)) {
                last = std::max(last, 2 * now);
            }
            if (now % 2) continue;
            const int64_t period = now / 2;
            const Cells &once = phases[period], &twice = phases[2 * period];
            if (once.size() != twice.size() || from_first(once) != from_first(twice)) continue;
            const Cells ship = moved(once, once[0].x - twice[0].x, once[0].y - twice[0].y);
            const bool fits = once != twice && box_of(ship).span() <= kSmallSpan &&
                              std::includes(ship.begin(), ship.end(), piece.begin(), piece.end());
            return fits ? Ship{ship, period} : Ship{};
        }
        return {};
    }

    Mutator& mutator_;
    const BlockRule& rule_;
    std::map<std::pair<int64_t, Cells>, Ship> ships_by_piece_;  // with the longest period tried
};

}  // namespace

void add_ships_about_to_crash(Mutator& mutator, const BlockRule& rule, const Cells& cells,
                              const Search& search, List<Cells>& ships) {
    // A ship's first cell and its size are enough to tell it from any other.
    using Key = std::pair<Point, size_t>;
    const auto key_of = [](const Cells& ship) { return Key{ship[0], ship.size()}; };
    List<Key> claimed;
    for (const Cells& ship : ships) claimed.push_back(key_of(ship));
    std::sort(claimed.begin(), claimed.end());
    const auto is_new = [&](const Cells& ship) {
        return !std::binary_search(claimed.begin(), claimed.end(), key_of(ship));
    };
    // A ship that starts outside the core matters if it may hold a smaller one that starts inside.
    const Rectangle starts = search.core.padded(kSmallSpan);
    const Cells near = cropped(cells, starts.padded(kCrashSpan + kWidestLink));
    CrashFinder finder(mutator, rule);
    List<Ship> found =
        finder.small_ships(near, std::min(search.max_generations, kSmallPeriod), is_new);
    std::sort(found.begin(), found.end(),
              [&](const Ship& a, const Ship& b) { return key_of(a.cells) < key_of(b.cells); });
    for (size_t i = 0; i < found.size(); ++i) {
        const Cells& ship = found[i].cells;
        if (!starts.holds(ship[0]) || !is_new(ship) || (i && ship == found[i - 1].cells)) continue;
        if (finder.meets_only_objects(found[i], cells)) ships.push_back(ship);
    }
}

}  // namespace hashlife
