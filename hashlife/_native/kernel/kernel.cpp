// The bit-sliced kernel. Each row of the 64x64 window is one 64-bit lane, so a bitwise operation
// works on a whole vector of rows, and a shift brings every cell its west or east neighbour.
//
// The window is eight stripes of eight lanes. Stripe s holds the rows s, s+8, ... s+56, so the rows
// above and below it are simply the stripes s-1 and s+1. Only the first and the last stripe need
// lanes moved. Where vectors have fewer than eight lanes, a stripe is several parts.
//
// Whatever enters at the window's edges is wrong, but it travels one cell a generation and so never
// reaches the centre.
//
// Everything here has internal linkage, or the linker could hand one build's code to another.
#include "kernel/kernel.hpp"

#include <cstring>
#include <utility>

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
constexpr int kStripes = 8, kParts = 8 / kLanes;

typedef uint64_t Rows __attribute__((vector_size(8 * kLanes)));

struct Board {
    Rows rows[kParts][kStripes];
};

// Lanes `first` onward of a followed by b.
template <int first, int... lane>
Rows lanes_from(Rows a, Rows b, std::integer_sequence<int, lane...>) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, (first + lane)...);
#else
    return __builtin_shuffle(a, b, Rows{(first + lane)...});
#endif
}

Rows rows_above(const Board& board, int part, int stripe) {
    if (stripe > 0) return board.rows[part][stripe - 1];
    return lanes_from<kLanes - 1>(board.rows[(part + kParts - 1) % kParts][kStripes - 1],
                                  board.rows[part][kStripes - 1],
                                  std::make_integer_sequence<int, kLanes>());
}

Rows rows_below(const Board& board, int part, int stripe) {
    if (stripe < kStripes - 1) return board.rows[part][stripe + 1];
    return lanes_from<1>(board.rows[part][0], board.rows[(part + 1) % kParts][0],
                         std::make_integer_sequence<int, kLanes>());
}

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

// As below, in the three instructions that an exhaustive search found. The first gives "the three
// upper bits make 2 or 4"; the second, "the lowest bit, and not 4, or the cell is alive".
Rows life(Sum ones, Sum twos, Rows alive) {
    const Rows near = ternary<0xbc>(ones.high, twos.low, twos.high);
    const Rows fits = ternary<0xca>(ones.low, twos.high, alive);
    return ternary<0x42>(ones.low, near, fits);
}

void load(const Window& window, Board& board) {
    const __m512i pairs[2] = {
        _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
        _mm512_setr_epi32(8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
#pragma GCC unroll 4
    for (int stripe = 0; stripe < kStripes; stripe += 2) {
        const auto side_by_side = [&](const Leaf* west, const Leaf* east) {
            return Rows(_mm512_permutex2var_epi32(
                _mm512_load_si512(west->words + stripe / 4 * 16), pairs[stripe / 2 % 2],
                _mm512_load_si512(east->words + stripe / 4 * 16)));
        };
        const __m512i north = __m512i(side_by_side(window.nw, window.ne));
        const __m512i south = __m512i(side_by_side(window.sw, window.se));
        board.rows[0][stripe] = Rows(
            _mm512_permutex2var_epi64(north, _mm512_setr_epi64(0, 1, 2, 3, 8, 9, 10, 11), south));
        board.rows[0][stripe + 1] = Rows(
            _mm512_permutex2var_epi64(north, _mm512_setr_epi64(4, 5, 6, 7, 12, 13, 14, 15), south));
    }
}

void store_centre(const Board& board, Leaf& centre) {
    const __m512i middle = _mm512_setr_epi32(4, 6, 8, 10, 20, 22, 24, 26, 0, 0, 0, 0, 0, 0, 0, 0);
#pragma GCC unroll 4
    for (int stripe = 0; stripe < kStripes; stripe += 2) {
        const __m512i both = _mm512_permutex2var_epi32(__m512i(board.rows[0][stripe] >> 16), middle,
                                                       __m512i(board.rows[0][stripe + 1] >> 16));
        std::memcpy(centre.words + 4 * stripe, &both, 32);
    }
}

#else

typedef uint32_t HalfRows __attribute__((vector_size(4 * kLanes)));

Rows choose(Rows select, Rows low, Rows high) { return (select & high) | (~select & low); }

Sum add(Rows a, Rows b, Rows c) { return {(a ^ b) ^ c, (a & b) | ((a ^ b) & c)}; }

// The 3x3 block holds ones.low + 2 (ones.high + twos.low) + 4 twos.high cells. The next cell is
// alive if that is 3, or if it is 4 and the cell is alive now.
Rows life(Sum ones, Sum twos, Rows alive) {
    const Rows one_two = ones.high ^ twos.low;
    const Rows two_to_five = twos.high ^ (ones.high | twos.low);
    return ~(ones.low ^ one_two) & two_to_five & (ones.low | alive);
}

void load(const Window& window, Board& board) {
#pragma GCC unroll 4
    for (int part = 0; part < kParts; ++part) {
        const bool north = part < kParts / 2;
#pragma GCC unroll 8
        for (int stripe = 0; stripe < kStripes; ++stripe) {
            const auto widened = [&](const Leaf* leaf) {
                HalfRows rows;
                std::memcpy(&rows, leaf->words + 4 * stripe + part * kLanes % 4, sizeof rows);
                return __builtin_convertvector(rows, Rows);
            };
            board.rows[part][stripe] = widened(north ? window.nw : window.sw) |
                                       widened(north ? window.ne : window.se) << 32;
        }
    }
}

void store_centre(const Board& board, Leaf& centre) {
#pragma GCC unroll 8
    for (int stripe = 0; stripe < kStripes; ++stripe) {
#pragma GCC unroll 4
        for (int lane = 2; lane < 6; ++lane) {
            centre.words[4 * stripe + lane - 2] =
                uint32_t(board.rows[lane / kLanes][stripe][lane % kLanes] >> 16);
        }
    }
}

#endif

// Calls visit(part, stripe, ones, twos) with the number of live cells in each 3x3 block, which is
// ones + 2 twos.
template <class Visit>
[[gnu::always_inline]] inline void count_blocks(const Board& board, Visit visit) {
    const auto across = [](Rows rows) { return add(rows << 1, rows, rows >> 1); };
    Board low, high;
#pragma GCC unroll 4
    for (int part = 0; part < kParts; ++part) {
#pragma GCC unroll 8
        for (int stripe = 0; stripe < kStripes; ++stripe) {
            const Sum sum = across(board.rows[part][stripe]);
            low.rows[part][stripe] = sum.low;
            high.rows[part][stripe] = sum.high;
        }
    }
#pragma GCC unroll 4
    for (int part = 0; part < kParts; ++part) {
#pragma GCC unroll 8
        for (int stripe = 0; stripe < kStripes; ++stripe) {
            // Stripes 2k and 2k+1 both start from the sum of those two, which is computed once.
            const auto down = [&](const Board& bits) {
                return add(
                    bits.rows[part][stripe & ~1], bits.rows[part][stripe | 1],
                    stripe % 2 ? rows_below(bits, part, stripe) : rows_above(bits, part, stripe));
            };
            visit(part, stripe, down(low), down(high));
        }
    }
}

void run_life(const Window& window, int generations, Leaf& centre) {
    Board board;
    load(window, board);
    for (int generation = 0; generation < generations; ++generation) {
        count_blocks(board, [&](int part, int stripe, Sum ones, Sum twos) {
            board.rows[part][stripe] = life(ones, twos, board.rows[part][stripe]);
        });
    }
    store_centre(board, centre);
}

void run_circuit(const Window& window, int generations, const Circuit (&turns)[2], Wires& room,
                 Leaf& centre) {
    Board* const wires = reinterpret_cast<Board*>(room.words);
    Board* const inputs = wires + Circuit::kFirstInput;
    Board& board = inputs[4];  // the centre cell, in either kind of circuit
    std::memset(&wires[0], 0, sizeof(Board));
    std::memset(&wires[1], 0xff, sizeof(Board));
    load(window, board);
    for (int generation = 0; generation < generations; ++generation) {
        const Circuit& circuit = turns[generation % 2];
        if (circuit.counted) {
            count_blocks(board, [&](int part, int stripe, Sum ones, Sum twos) {
                const Rows carry = ones.high & twos.low;
                inputs[0].rows[part][stripe] = ones.low;
                inputs[1].rows[part][stripe] = ones.high ^ twos.low;
                inputs[2].rows[part][stripe] = twos.high ^ carry;
                inputs[3].rows[part][stripe] = twos.high & carry;
            });
        } else {
            for (int part = 0; part < kParts; ++part) {
#pragma GCC unroll 8
                for (int stripe = 0; stripe < kStripes; ++stripe) {
                    const Rows lines[3] = {rows_below(board, part, stripe),
                                           board.rows[part][stripe],
                                           rows_above(board, part, stripe)};
                    for (int line = 0; line < 3; ++line) {
                        inputs[3 * line].rows[part][stripe] = lines[line] >> 1;
                        inputs[3 * line + 1].rows[part][stripe] = lines[line];
                        inputs[3 * line + 2].rows[part][stripe] = lines[line] << 1;
                    }
                }
            }
        }
        for (int index = 0; index < circuit.gate_count; ++index) {
            const Gate gate = circuit.gates[index];
            Board& output =
                index + 1 < circuit.gate_count ? wires[Circuit::kFirstGate + index] : board;
            for (int part = 0; part < kParts; ++part) {
#pragma GCC unroll 8
                for (int stripe = 0; stripe < kStripes; ++stripe) {
                    output.rows[part][stripe] = choose(wires[gate.select].rows[part][stripe],
                                                       wires[gate.low].rows[part][stripe],
                                                       wires[gate.high].rows[part][stripe]);
                }
            }
        }
    }
    store_centre(board, centre);
}

void run(const Window& window, int generations, const Circuit (&turns)[2], Wires* wires,
         Leaf& centre) {
    if (turns[0].gate_count == 0) return run_life(window, generations, centre);
    run_circuit(window, generations, turns, *wires, centre);
}

}  // namespace

#if defined(HASHLIFE_KERNEL_avx512)
extern const Kernel avx512_kernel{"avx512", run};
#elif defined(HASHLIFE_KERNEL_avx2)
extern const Kernel avx2_kernel{"avx2", run};
#else
extern const Kernel portable_kernel{"portable", run};
#endif

}  // namespace hashlife
