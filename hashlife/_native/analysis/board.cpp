#include "analysis/board.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "platform/processor.hpp"

namespace hashlife::settling {
namespace {

// The 16 rows of a chunk, as one vector. Without AVX2, the compiler does each operation in two
// halves. Code built with AVX2 passes such a vector differently from code built without it, so
// every function that takes or returns one is always inlined.
typedef uint16_t Rows __attribute__((vector_size(sizeof(Board::Chunk))));

// For loading and storing a vector at any address. GCC's memcpy would store it as two halves, and
// the processor stalls when it next loads those halves as one vector.
struct [[gnu::packed, gnu::may_alias]] RowsInMemory {
    Rows rows;
};
RowsInMemory& at(uint16_t* first) { return *reinterpret_cast<RowsInMemory*>(first); }

// The rows of a chunk, and those of the chunks on either side.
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

// The live cells in the 3x3 block round each cell. `ones` and `twos` are each a two-bit number, and
// the count is ones + 2 * twos.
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

std::array<uint64_t, 4> words_of(const Board::Chunk& chunk) {
    return std::bit_cast<std::array<uint64_t, 4>>(chunk);
}

bool is_blank(const Board::Chunk& chunk) {
    const auto words = words_of(chunk);
    return !(words[0] | words[1] | words[2] | words[3]);
}

int count_cells(const Board::Chunk& chunk) {
    int count = 0;
    for (uint64_t word : words_of(chunk)) count += std::popcount(word);
    return count;
}

Board::Chunk difference(Board::Chunk a, const Board::Chunk& b) {
    for (int y = 0; y < Board::kChunkSide; ++y) a[y] ^= b[y];
    return a;
}

}  // namespace

Board::Board(TwoStateRule::Gates rule)
    : rule_(std::move(rule)),
      active_(kChunks * kChunks),
      is_active_(kChunks * kChunks),
      changes_(kChunks * kChunks),
      is_used_(kChunks * kChunks),
      log_(kLogLength) {
    for (auto& bitmap : cells_) bitmap.resize(kChunks * kColumnRows);
}

Board::Chunk Board::read(int generation, Place place) const {
    Chunk chunk;
    std::memcpy(&chunk, &cells_[generation & 1][place * kChunkSide], sizeof chunk);
    return chunk;
}

void Board::write(int generation, Place place, const Chunk& chunk) {
    std::memcpy(&cells_[generation & 1][place * kChunkSide], &chunk, sizeof chunk);
}

[[gnu::always_inline]] inline Board::Change::Change(Place place, const Chunk& cells)
    : place(place), top(cells.front()), bottom(cells.back()) {
    const auto words = words_of(cells);
    uint64_t all = words[0] | words[1] | words[2] | words[3];
    all |= all >> 32;
    columns = uint16_t(all | all >> 16);
}

// Adds to the next step every chunk that has a cell next to one of the changed cells.
[[gnu::always_inline]] inline void Board::wake_around(Change change) {
    const size_t place = change.place;
    if (!is_used_[place]) [[unlikely]] {
        used_.push_back(place);
        is_used_[place] = true;
        const int column = place / kChunks, row = place % kChunks;
        reached_edge_ |= std::min(column, row) <= 1 || std::max(column, row) >= kChunks - 2;
    }
    // The processor can't predict which chunks wake, so this avoids branches: each chunk is always
    // written at the end of the list, and the count moves past it only if it has just woken.
    size_t count = active_count_;
    const auto wake_if = [&](unsigned wanted, size_t other) {
        const unsigned was = is_active_[other], is = was | wanted;
        is_active_[other] = is;
        active_[count] = other;
        count += is - was;
    };
    const auto wake_row = [&](uint16_t columns, size_t middle) {
        wake_if(columns & 1, middle - kChunks);
        wake_if(columns != 0, middle);
        wake_if(columns >> 15, middle + kChunks);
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
    const int first_column = (kChunks - width / kChunkSide) / 2;
    const int first_row = (kChunks - height / kChunkSide) / 2;
    for (int top = 0; top < height; top += kChunkSide) {
        for (int left = 0; left < width; left += kChunkSide) {
            Chunk chunk{};
            for (int y = top; y < std::min(top + kChunkSide, height); ++y) {
                for (int x = left; x < std::min(left + kChunkSide, width); ++x) {
                    chunk[y - top] |= cells[y * width + x] << (x - left);
                }
            }
            const Place place =
                (first_column + left / kChunkSide) * kChunks + first_row + top / kChunkSide;
            if (is_blank(chunk)) continue;
            wake_around({place, chunk});
            write(0, place, chunk);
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
            uint16_t* const first = now + place * kChunkSide + y;
            return Across{at(first - kColumnRows).rows, at(first).rows,
                          at(first + kColumnRows).rows};
        };
        const Neighbourhood cells{around(-1), around(0), around(1)};
        const Rows rows = is_life ? next_in_life(cells) : next_by_circuit(cells, rule_);
        const Rows old = at(then + place * kChunkSide).rows;
        at(then + place * kChunkSide).rows = rows;
        // The log entry and the change are always written. If the chunk has not changed, `changed`
        // stays as it is, and the next chunk writes over them.
        Overwritten& entry = log_[(logged_ + changed) % kLogLength];
        at(entry.chunk.data()).rows = old, entry.place = place;
        Chunk differing;
        at(differing.data()).rows = rows ^ old;
        changes_[changed] = {place, differing};
        changed += changes_[changed].columns != 0;
    }
    logged_ += changed;
    for (const Change& change : std::span(changes_.data(), changed)) wake_around(change);
    // A chunk sleeps because equal surroundings give equal results. But generation 0 was given, and
    // not computed, so generation 2 may differ from it anywhere. Wake all of it once more.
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
        const auto& [chunk, place] = log_[(logged_ - ++undone_) % kLogLength];
        write(generation(), place, chunk);
    }
    log_starts_.pop_back();
    return true;
}

int Board::changed_cells() const {
    return with_avx2_if_there([this] {
        int count = 0;
        for (size_t entry = log_starts_.back(); entry < logged_; ++entry) {
            const auto& [old, place] = log_[entry % kLogLength];
            count += count_cells(difference(old, chunk(place)));
        }
        return count;
    });
}

// Removes the cells from the board, sees that nothing is left, and puts them back.
bool Board::holds_exactly(std::span<const Position> cells) {
    uint16_t* const bitmap = cells_[generation() & 1].data();
    const auto row_at = [&](unsigned x, unsigned y) -> uint16_t& {
        return bitmap[x / kChunkSide * kColumnRows + y];
    };
    const auto bit = [](unsigned x) { return 1u << x % kChunkSide; };
    for (const auto [x, y] : cells) {
        if (std::max<unsigned>(x, y) >= kColumnRows || !(row_at(x, y) & bit(x))) return false;
        row_at(x, y) ^= bit(x);
    }
    for (Place place : used_) {
        if (!is_blank(chunk(place))) return false;
    }
    for (const auto [x, y] : cells) row_at(x, y) ^= bit(x);
    return true;
}

}  // namespace hashlife::settling
