#include "analysis/board.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "platform/processor.hpp"

namespace hashlife::settling {
namespace {

// The rows of a tile. Without AVX2, the compiler does each operation in two halves. Code with
// and without AVX2 pass such a vector differently, so functions that take one are always inlined.
typedef uint16_t Rows __attribute__((vector_size(sizeof(Board::Tile))));

// GCC's memcpy goes by halves, and a whole vector can't be read quickly from those.
struct [[gnu::packed, gnu::may_alias]] RowsInMemory {
    Rows rows;
};
RowsInMemory& at(uint16_t* first) { return *reinterpret_cast<RowsInMemory*>(first); }

// The rows of a tile, and those of the tiles on either side.
struct Across {
    Rows west, middle, east;

    [[gnu::always_inline]] Rows west_neighbours() const { return middle << 1 | west >> 15; }
    [[gnu::always_inline]] Rows east_neighbours() const { return middle >> 1 | east << 15; }
};

struct Neighbourhood {
    Across above, level, below;
};

struct Sum {
    Rows low, high;
};

[[gnu::always_inline]] inline Sum add(Rows a, Rows b, Rows c) {
    return {(a ^ b) ^ c, (a & b) | ((a ^ b) & c)};
}

[[gnu::always_inline]] inline Sum across(const Across& bits) {
    return add(bits.west_neighbours(), bits.middle, bits.east_neighbours());
}

// The 3x3 block round each cell holds ones + 2 twos live cells.
struct Counts {
    Sum ones, twos;
};

[[gnu::always_inline]] inline Counts count_blocks(const Neighbourhood& cells) {
    const auto& [above, level, below] = cells;
    const Sum west = add(above.west, level.west, below.west);
    const Sum middle = add(above.middle, level.middle, below.middle);
    const Sum east = add(above.east, level.east, below.east);
    return {across({west.low, middle.low, east.low}), across({west.high, middle.high, east.high})};
}

// A cell lives if its block holds 3 cells, or holds 4 and it is one of them.
[[gnu::always_inline]] inline Rows next_in_life(const Neighbourhood& cells) {
    const auto [ones, twos] = count_blocks(cells);
    const Rows one_two = ones.high ^ twos.low;
    const Rows two_to_five = twos.high ^ (ones.high | twos.low);
    return ~(ones.low ^ one_two) & two_to_five & (ones.low | cells.level.middle);
}

// hashlife/rules/circuit.py says what the wires carry.
[[gnu::always_inline]] inline Rows next_by_circuit(const Neighbourhood& cells,
                                                   const TwoStateRule::Gates& rule) {
    Rows wires[Circuit::kFirstGate + Circuit::kMaxGates];
    Rows* input = wires + Circuit::kFirstInput;
    wires[0] = Rows{}, wires[1] = ~Rows{};
    if (rule.counted) {
        const auto [ones, twos] = count_blocks(cells);
        const Rows carry = ones.high & twos.low;
        input[0] = ones.low, input[1] = ones.high ^ twos.low;
        input[2] = twos.high ^ carry, input[3] = twos.high & carry;
        input[4] = cells.level.middle;
    } else {
        for (const Across* line : {&cells.below, &cells.level, &cells.above}) {
            *input++ = line->east_neighbours();
            *input++ = line->middle;
            *input++ = line->west_neighbours();
        }
    }
    Rows* output = wires + Circuit::kFirstGate;
    for (const auto [select, low, high] : rule.gates) {
        *output++ = (wires[select] & wires[high]) | (~wires[select] & wires[low]);
    }
    return output[-1];
}

std::array<uint64_t, 4> words_of(const Board::Tile& tile) {
    return std::bit_cast<std::array<uint64_t, 4>>(tile);
}

bool is_blank(const Board::Tile& tile) {
    const auto words = words_of(tile);
    return !(words[0] | words[1] | words[2] | words[3]);
}

int count_cells(const Board::Tile& tile) {
    int count = 0;
    for (uint64_t word : words_of(tile)) count += std::popcount(word);
    return count;
}

Board::Tile difference(Board::Tile a, const Board::Tile& b) {
    for (int y = 0; y < Board::kTileSide; ++y) a[y] ^= b[y];
    return a;
}

}  // namespace

Board::Board(TwoStateRule::Gates rule)
    : rule_(std::move(rule)),
      active_(kTiles * kTiles),
      is_active_(kTiles * kTiles),
      changes_(kTiles * kTiles),
      is_used_(kTiles * kTiles),
      log_(kLogLength) {
    for (auto& bitmap : cells_) bitmap.resize(kTiles * kColumnRows);
}

Board::Tile Board::read(int generation, Place place) const {
    Tile tile;
    std::memcpy(&tile, &cells_[generation & 1][place * kTileSide], sizeof tile);
    return tile;
}

void Board::write(int generation, Place place, const Tile& tile) {
    std::memcpy(&cells_[generation & 1][place * kTileSide], &tile, sizeof tile);
}

[[gnu::always_inline]] inline Board::Change::Change(Place place, const Tile& cells)
    : place(place), top(cells.front()), bottom(cells.back()) {
    const auto words = words_of(cells);
    uint64_t all = words[0] | words[1] | words[2] | words[3];
    all |= all >> 32;
    columns = uint16_t(all | all >> 16);
}

// Makes the tiles that can see a change active.
[[gnu::always_inline]] inline void Board::wake_around(Change change) {
    const size_t place = change.place;
    if (!is_used_[place]) [[unlikely]] {
        used_.push_back(place);
        is_used_[place] = true;
        const int column = place / kTiles, row = place % kTiles;
        reached_edge_ |= std::min(column, row) <= 1 || std::max(column, row) >= kTiles - 2;
    }
    // Which tiles wake can't be predicted, so there are no branches here.
    size_t count = active_count_;
    const auto wake_if = [&](unsigned wanted, size_t other) {
        const unsigned was = is_active_[other], is = was | wanted;
        is_active_[other] = is;
        active_[count] = other;
        count += is - was;
    };
    const auto wake_row = [&](uint16_t columns, size_t middle) {
        wake_if(columns & 1, middle - kTiles);
        wake_if(columns != 0, middle);
        wake_if(columns >> 15, middle + kTiles);
    };
    wake_row(change.top, place - 1);
    wake_row(change.columns, place);
    wake_row(change.bottom, place + 1);
    active_count_ = count;
}

// The two generations before the first count as empty, so every live cell is a change.
void Board::start(const bool* cells, int width, int height) {
    for (Place place : used_) write(0, place, {}), write(1, place, {}), is_used_[place] = false;
    used_.clear();
    log_starts_.clear();
    logged_ = undone_ = 0;
    reached_edge_ = false;
    while (active_count_) is_active_[active_[--active_count_]] = 0;
    const int first_column = (kTiles - width / kTileSide) / 2;
    const int first_row = (kTiles - height / kTileSide) / 2;
    for (int top = 0; top < height; top += kTileSide) {
        for (int left = 0; left < width; left += kTileSide) {
            Tile tile{};
            for (int y = top; y < std::min(top + kTileSide, height); ++y) {
                for (int x = left; x < std::min(left + kTileSide, width); ++x) {
                    tile[y - top] |= cells[y * width + x] << (x - left);
                }
            }
            const Place place =
                (first_column + left / kTileSide) * kTiles + first_row + top / kTileSide;
            if (is_blank(tile)) continue;
            wake_around({place, tile});
            write(0, place, tile);
        }
    }
}

template <bool is_life>
[[gnu::always_inline]] inline void Board::step_as() {
    uint16_t* const now = cells_[generation() % 2].data();
    log_starts_.push_back(logged_);
    const int next = generation();
    uint16_t* const then = cells_[next % 2].data();
    size_t changed = 0;
    for (const Place place : std::span(active_.data(), std::exchange(active_count_, 0))) {
        is_active_[place] = 0;
        const auto around = [&](int y) {
            uint16_t* const first = now + place * kTileSide + y;
            return Across{at(first - kColumnRows).rows, at(first).rows,
                          at(first + kColumnRows).rows};
        };
        const Neighbourhood cells{around(-1), around(0), around(1)};
        const Rows rows = is_life ? next_in_life(cells) : next_by_circuit(cells, rule_);
        const Rows old = at(then + place * kTileSide).rows;
        at(then + place * kTileSide).rows = rows;
        // These two entries are kept only if the tile has changed.
        Overwritten& entry = log_[(logged_ + changed) % kLogLength];
        at(entry.tile.data()).rows = old, entry.place = place;
        Tile differing;
        at(differing.data()).rows = rows ^ old;
        changes_[changed] = {place, differing};
        changed += changes_[changed].columns != 0;
    }
    logged_ += changed;
    for (const Change& change : std::span(changes_.data(), changed)) wake_around(change);
    // Generation 0 did not follow from the one before it, so generation 2 may differ from it even
    // where generation 1 is no change.
    if (next == 1) {
        for (Place place : used_) wake_around({place, read(0, place)});
    }
}

void Board::step() {
    with_avx2_if_there([this] { rule_.gates.empty() ? step_as<true>() : step_as<false>(); });
}

bool Board::step_back() {
    if (logged_ - log_starts_.back() >= kLogLength) return false;
    while (logged_ - undone_ > log_starts_.back()) {
        const auto& [tile, place] = log_[(logged_ - ++undone_) % kLogLength];
        write(generation(), place, tile);
    }
    log_starts_.pop_back();
    return true;
}

int Board::changed_cells() const {
    return with_avx2_if_there([this] {
        int count = 0;
        for (size_t entry = log_starts_.back(); entry < logged_; ++entry) {
            const auto& [old, place] = log_[entry % kLogLength];
            count += count_cells(difference(old, tile(place)));
        }
        return count;
    });
}

// Takes the cells off the board, sees that nothing is left, and puts them back.
bool Board::holds_exactly(std::span<const Position> cells) {
    uint16_t* const bitmap = cells_[generation() & 1].data();
    const auto row_at = [&](unsigned x, unsigned y) -> uint16_t& {
        return bitmap[x / kTileSide * kColumnRows + y];
    };
    const auto bit = [](unsigned x) { return 1u << x % kTileSide; };
    for (const auto [x, y] : cells) {
        if (std::max<unsigned>(x, y) >= kColumnRows || !(row_at(x, y) & bit(x))) return false;
        row_at(x, y) ^= bit(x);
    }
    for (Place place : used_) {
        if (!is_blank(tile(place))) return false;
    }
    for (const auto [x, y] : cells) row_at(x, y) ^= bit(x);
    return true;
}

}  // namespace hashlife::settling
