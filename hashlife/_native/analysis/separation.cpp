#include "analysis/separation.hpp"

#include "analysis/separation_ships.hpp"
#include "tree/readout.hpp"

namespace hashlife {
namespace {

void add_if_in_core(PlacesByShape& places, const Cells& cells, const Rectangle& core) {
    const auto [top, left] = cells[0];
    if (!core.holds(cells[0])) return;
    Shape shape;
    shape.reserve(cells.size());
    for (const auto [y, x] : cells) shape.push_back({int32_t(x - left), int32_t(y - top)});
    places[std::move(shape)].push_back({left - core.left, top - core.top});
}

}  // namespace

Separation separate(Mutator& mutator, Square square, const BlockRule& rule, const Search& search,
                    size_t held_bytes) {
    const WorkingMemory memory(mutator, held_bytes);
    Cells cells;
    CellReader(mutator, [&](uint64_t x, uint64_t y) {
        cells.push_back({int64_t(y), int64_t(x)});
    }).read(square);
    Claims claims = claim_objects(mutator, rule, cells, search);
    Separation found;
    for (const Cells& object : claims.objects) {
        mutator.safepoint();
        add_if_in_core(found.objects, object, search.core);
    }
    if (search.goal != Goal::kObjectsAndShips && search.goal != Goal::kShips) return found;

    add_ships_about_to_crash(mutator, rule, cells, search, claims.ships);
    // The larger ships go first, so a ship is an inner one if its first cell is taken already.
    std::sort(claims.ships.begin(), claims.ships.end(),
              [](const Cells& a, const Cells& b) { return a.size() > b.size(); });
    List<uint8_t> is_taken(cells.size());
    for (const Cells& ship : claims.ships) {
        mutator.safepoint();
        const bool is_inner = is_taken[first_from(cells, ship[0])];
        add_if_in_core(is_inner ? found.inner_ships : found.ships, ship, search.core);
        if (ship.size() == claims.ships.back().size()) continue;  // it can hold no other
        for (const Point cell : ship) is_taken[first_from(cells, cell)] = true;
    }
    return found;
}

std::array<Id, 4> split_tile(Mutator& mutator, Square tile) {
    const auto eighth = [&](int x, int y) {
        Id id = tile.id;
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
