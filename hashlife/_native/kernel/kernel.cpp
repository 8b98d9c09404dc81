// The bit-sliced kernel. A row of a 64x64 window is one 64-bit lane of a vector, so a bitwise
// operation works on all its cells, and a shift brings every cell its west or east neighbour.
//
// Each window is folded in half, and takes two lanes. Vector i holds row i of the north half,
// counting up from the fold, and row i of the south half, counting down:
//
//     row 31 - i of A | row 32 + i of A | row 31 - i of B | row 32 + i of B | ...
//
// So the rows on either side of a row are simply the vectors before and after it, and only at the
// fold do lanes change places. With g generations left, only the first 16 + g vectors can still
// affect the centre, and the rest are skipped. Whatever enters at a window's edges is wrong, but it
// travels one cell a generation, and so never reaches the centre.
//
// Everything here has internal linkage, or the linker could hand one build's code to another.
#include "kernel/kernel.hpp"

#include <cstring>
#include <utility>

#include "platform/vectors.hpp"

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace hashlife {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 8;
#elif defined(__AVX2__)
constexpr int kLanes = 4;
#else
constexpr int kLanes = 2;
#endif
constexpr int kWindowsAtOnce = kLanes / 2, kCentreRows = kLeafSide / 2;

typedef uint64_t Rows __attribute__((vector_size(8 * kLanes)));
typedef uint32_t Words __attribute__((vector_size(16)));

// The rows past the window's edge are there so that loops can overrun.
struct Board {
    Rows rows[kLeafSide + 2];
};

template <int... lane>
Rows across_fold(Rows rows, std::integer_sequence<int, lane...>) {
    return shuffle<(lane ^ 1)...>(rows, rows);
}

// The north halves' rows from `north`, and the south halves' from `south`.
template <int... lane>
Rows by_half(Rows north, Rows south, std::integer_sequence<int, lane...>) {
    return shuffle<(lane + lane % 2 * kLanes)...>(north, south);
}

constexpr auto kEachLane = std::make_integer_sequence<int, kLanes>();

// ---- In and out

// Four words of a leaf, which are its rows y, y + 8, y + 16 and y + 24.
Words stripe_of(const Leaf* leaf, int y) {
    Words words;
    std::memcpy(&words, leaf->words + 4 * y, sizeof words);
    return words;
}

void load(const Window& window, int place, Board& board) {
#pragma GCC unroll 8
    for (int y = 0; y < 8; ++y) {
        const Words nw = stripe_of(window.nw, 7 - y), ne = stripe_of(window.ne, 7 - y);
        const Words sw = stripe_of(window.sw, y), se = stripe_of(window.se, y);
        const Words north_near = shuffle<2, 6, 3, 7>(nw, ne),
                    north_far = shuffle<0, 4, 1, 5>(nw, ne);
        const Words south_near = shuffle<0, 4, 1, 5>(sw, se),
                    south_far = shuffle<2, 6, 3, 7>(sw, se);
        const auto put = [&](int row, Words words) {
            std::memcpy(reinterpret_cast<Words*>(board.rows + row) + place, &words, sizeof words);
        };
        put(y, shuffle<2, 3, 4, 5>(north_near, south_near));
        put(y + 8, shuffle<0, 1, 6, 7>(north_near, south_near));
        put(y + 16, shuffle<2, 3, 4, 5>(north_far, south_far));
        put(y + 24, shuffle<0, 1, 6, 7>(north_far, south_far));
    }
}

void store_centre(const Board& board, int place, Leaf& centre) {
    const auto middle = [&](int row) {
        const Rows shifted = board.rows[row] >> kCentreRows;
        Words words;
        std::memcpy(&words, reinterpret_cast<const Words*>(&shifted) + place, sizeof words);
        return words;
    };
#pragma GCC unroll 8
    for (int y = 0; y < 8; ++y) {
        const Words north = shuffle<0, 4, 1, 5>(middle(15 - y), middle(7 - y));
        const Words south = shuffle<2, 6, 3, 7>(middle(y), middle(8 + y));
        const Words stripe = shuffle<0, 1, 4, 5>(north, south);
        std::memcpy(centre.words + 4 * y, &stripe, sizeof stripe);
    }
}

// ---- Adders

struct Sum {
    Rows low, high;
};

#ifdef __AVX512F__

// Any function of three bits is one instruction; bit 4a + 2b + c of `table` is its value.
template <int table>
Rows ternary(Rows a, Rows b, Rows c) {
    return Rows(_mm512_ternarylogic_epi64(__m512i(a), __m512i(b), __m512i(c), table));
}

Rows choose(Rows select, Rows low, Rows high) { return ternary<0xca>(select, high, low); }

// The instruction overwrites its first operand. Taking the carry from the sum saves a copy.
Sum add(Rows a, Rows b, Rows c) {
    const Rows low = ternary<0x96>(c, a, b);
    return {low, ternary<0xd4>(a, b, low)};
}

Sum across(Rows rows) { return add(rows << 1, rows, rows >> 1); }

// The next generation of a row, from the sums across three rows. The block holds ones + 2 twos
// cells. An exhaustive search found the last three instructions. The first gives "the three upper
// bits make 2 or 4"; the second, "the lowest bit, and not 4, or the cell is alive".
Rows life(Sum a, Sum b, Sum c, Rows alive) {
    const Sum ones = add(a.low, b.low, c.low), twos = add(a.high, b.high, c.high);
    const Rows near = ternary<0xbc>(ones.high, twos.low, twos.high);
    const Rows fits = ternary<0xca>(ones.low, twos.high, alive);
    return ternary<0x42>(ones.low, near, fits);
}

#else

Rows choose(Rows select, Rows low, Rows high) { return (select & high) | (~select & low); }

Sum add(Rows a, Rows b, Rows c) { return {(a ^ b) ^ c, (a & b) | ((a ^ b) & c)}; }

// The sum of each cell and its two neighbours in the row. Its two bits are equal just when the
// three cells are.
Sum across(Rows rows) {
    const Rows west = rows << 1, differs_west = rows ^ west, differs_east = differs_west >> 1;
    const Rows low = west ^ differs_east;
    return {low, low ^ (differs_west | differs_east)};
}

// The next generation of a row, from the sums across three rows. A cell lives if its 3x3 block
// holds 3 cells, or 4 and it is alive now. So round the total up to even, and ask whether that
// is 4. Half of it is a.high + b.high + carry + c.high + round_up, and the first three of those
// make pair.low + 2 pair.high. Two rows share `pair`, which the compiler computes once.
Rows life(Sum a, Sum b, Sum c, Rows alive) {
    const Rows pair_odd = a.low ^ b.low, round_up = pair_odd | c.low;
    const Sum pair = add(a.high, b.high, a.low & b.low);
    const Rows half_is_odd = pair.low ^ round_up ^ c.high;
    const Rows half_is_two_if_even = (pair.low | round_up) ^ pair.high;
    return ~half_is_odd & half_is_two_if_even & ((pair_odd ^ c.low) | alive);
}

#endif

// Calls visit(row, a, b, c) for the rows from `first` to `last`, with the sums across that row and
// the two beside it. Rows come in pairs that have the same a and b. `visit` may overwrite its row.
template <class Visit>
[[gnu::always_inline]] inline void sum_rows(const Board& board, int first, int last, Visit visit) {
    Sum before = across(first ? board.rows[first - 1] : across_fold(board.rows[0], kEachLane));
    Sum even = across(board.rows[first]);
#pragma GCC unroll 2
    for (int row = first; row < last; row += 2) {
        const Sum odd = across(board.rows[row + 1]), after = across(board.rows[row + 2]);
        visit(row, even, odd, before);
        visit(row + 1, even, odd, after);
        before = odd, even = after;
    }
}

// ---- One generation, for the first `height` rows

void step_life(Board& board, int height) {
    sum_rows(board, 0, height, [&](int row, Sum a, Sum b, Sum c) {
        board.rows[row] = life(a, b, c, board.rows[row]);
    });
}

// The gates run on a strip of rows at a time, which keeps their wires in the first-level cache.
void step_circuit(const Board& board, int height, const Circuit& circuit, Wires& room,
                  Board& next) {
    constexpr int kStrip = 8;
    Rows(*const wires)[kStrip] = reinterpret_cast<Rows(*)[kStrip]>(room.words);
    Rows(*const inputs)[kStrip] = wires + Circuit::kFirstInput;
    std::memset(wires[0], 0, sizeof wires[0]);
    std::memset(wires[1], 0xff, sizeof wires[1]);
    for (int first = 0; first < height; first += kStrip) {
        if (circuit.counted) {
            sum_rows(board, first, first + kStrip, [&](int row, Sum a, Sum b, Sum c) {
                const Sum ones = add(a.low, b.low, c.low), twos = add(a.high, b.high, c.high);
                const Rows carry = ones.high & twos.low;
                inputs[0][row - first] = ones.low;
                inputs[1][row - first] = ones.high ^ twos.low;
                inputs[2][row - first] = twos.high ^ carry;
                inputs[3][row - first] = twos.high & carry;
                inputs[4][row - first] = board.rows[row];
            });
        } else {
            for (int row = first; row < first + kStrip; ++row) {
                const Rows inner =
                    row ? board.rows[row - 1] : across_fold(board.rows[0], kEachLane);
                const Rows outer = board.rows[row + 1];
                const Rows lines[3] = {by_half(inner, outer, kEachLane), board.rows[row],
                                       by_half(outer, inner, kEachLane)};  // from south to north
#pragma GCC unroll 3
                for (int line = 0; line < 3; ++line) {
                    inputs[3 * line][row - first] = lines[line] >> 1;
                    inputs[3 * line + 1][row - first] = lines[line];
                    inputs[3 * line + 2][row - first] = lines[line] << 1;
                }
            }
        }
        for (int index = 0; index < circuit.gate_count; ++index) {
            const Gate gate = circuit.gates[index];
            Rows* const output = index + 1 < circuit.gate_count ? wires[Circuit::kFirstGate + index]
                                                                : next.rows + first;
#pragma GCC unroll 8
            for (int row = 0; row < kStrip; ++row) {
                output[row] =
                    choose(wires[gate.select][row], wires[gate.low][row], wires[gate.high][row]);
            }
        }
    }
}

void run(const Window* windows, size_t count, int generations, const Circuit (&turns)[2],
         Wires* wires, Leaf* centres) {
    Board boards[2] = {};
    for (size_t first = 0; first < count; first += kWindowsAtOnce) {
        const int places = count - first < kWindowsAtOnce ? int(count - first) : kWindowsAtOnce;
        Board *board = boards, *next = boards + 1;
        for (int place = 0; place < places; ++place) load(windows[first + place], place, *board);
        for (int generation = 0; generation < generations; ++generation) {
            const int height = kCentreRows + generations - 1 - generation;
            const Circuit& circuit = turns[generation % 2];
            if (circuit.gate_count == 0) {
                step_life(*board, height);
            } else {
                step_circuit(*board, height, circuit, *wires, *next);
                Board* const stepped = next;
                next = board, board = stepped;
            }
        }
        for (int place = 0; place < places; ++place)
            store_centre(*board, place, centres[first + place]);
    }
}

}  // namespace

#if defined(HASHLIFE_KERNEL_avx512)
extern const BitKernel avx512_bit_kernel{run};
#elif defined(HASHLIFE_KERNEL_avx2)
extern const BitKernel avx2_bit_kernel{run};
#else
extern const BitKernel baseline_bit_kernel{run};
#endif

}  // namespace hashlife
