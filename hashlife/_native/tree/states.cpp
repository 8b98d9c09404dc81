#include "tree/states.hpp"

#include <algorithm>

#include "step/cell_rows.hpp"
#include "tree/memo.hpp"

namespace hashlife {
namespace {

// It goes down to squares with as many cells as fit in one leaf at the smaller of the two patch
// sizes, and recodes those a cell at a time.
struct Recoder {
    Mutator& mutator;
    Patches from, to;
    const std::array<uint8_t, 256>& new_states;
    const int part_level = kLeafLevel - std::min(from.level, to.level);
    Memo<uint64_t> memo{};

    Id operator()(Id id, int level) {
        if (id == kEmpty) return kEmpty;
        return memo.get(id, [&] {
            if (level == part_level + from.level) return recode_part({id, level});
            const auto [nw, ne, sw, se] = mutator.quad(id).ids();
            auto& self = *this;
            return mutator.join({self(nw, level - 1), self(ne, level - 1), self(sw, level - 1),
                                 self(se, level - 1)});
        });
    }

    [[gnu::noinline]] Id recode_part(Square part) {
        const size_t side = size_t(1) << part_level;
        uint8_t cells[kLeafSide * kLeafSide] = {};
        unpack_square(mutator, part, from, {cells, side, side, side});
        for (size_t at = 0; at < side * side; at += 8) {
            uint64_t eight;
            std::memcpy(&eight, cells + at, 8);
            if (eight == 0) continue;
            for (size_t i = at; i < at + 8; ++i) cells[i] = new_states[cells[i]];
        }
        return pack_square(mutator, {cells, side, side, side}, to, part_level + to.level);
    }
};

}  // namespace

Square recode(Mutator& mutator, Square square, Patches from, Patches to,
              const std::array<uint8_t, 256>& new_states) {
    return {Recoder{mutator, from, to, new_states}(square.id, square.level),
            square.level - from.level + to.level};
}

// Goes down a level at a time, with the number of places in which each distinct square stands.
std::array<unsigned __int128, 256> count_states(Mutator& mutator, Square square, Patches patches) {
    std::vector<std::pair<Id, unsigned __int128>> layer{{square.id, 1}}, below;
    for (int level = square.level; level > kLeafLevel; --level, layer.swap(below)) {
        below.clear();
        Memo<uint64_t, size_t> places;
        for (const auto& [id, copies] : layer) {
            mutator.safepoint();
            for (const Id child : mutator.quad(id).ids()) {
                if (child == kEmpty) continue;
                const size_t place = places.get(child, [&] {
                    below.emplace_back(child, 0);
                    return below.size() - 1;
                });
                below[place].second += copies;
            }
        }
    }
    std::array<unsigned __int128, 256> counts{};
    const size_t side = patches.side();
    for (const auto& [id, copies] : layer) {
        mutator.safepoint();
        uint8_t cells[kLeafSide * kLeafSide];
        patches.unpack(mutator.leaf(id), cells, side);
        for (size_t at = 0; at < side * side; ++at) {
            if (cells[at]) counts[cells[at]] += copies;
        }
    }
    return counts;
}

}  // namespace hashlife
