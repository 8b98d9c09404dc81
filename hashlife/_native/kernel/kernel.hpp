// The base case of the step: four leaves, run for up to 16 generations, give the leaf at their
// centre. kernel.cpp is compiled once for each instruction set, and one build is chosen at run
// time.
#pragma once

#include <vector>

#include "store/node.hpp"

namespace hashlife {

constexpr int kBaseGenerations = 1 << (kBaseLevel - 2);

// Gives wire `high` where wire `select` is 1, and wire `low` elsewhere.
struct Gate {
    uint8_t select, low, high;
};

// A rule as a circuit; hashlife/rules/circuit.py makes it, and says what the wires carry.
struct Circuit {
    static constexpr int kFirstInput = 2, kFirstGate = 11, kMaxGates = 160;

    bool counted;
    const Gate* gates;
    int gate_count;  // 0 for B3/S23, which has a kernel of its own
};

// Room for a circuit's wires: too large for a small stack.
struct alignas(64) Wires {
    uint64_t words[Circuit::kFirstGate + Circuit::kMaxGates][64];
};

struct Window {
    const Leaf *nw, *ne, *sw, *se;
};

struct BitKernel {
    // The two circuits take turns, a generation each. Only B3/S23 needs no wires.
    void (*run)(const Window* windows, size_t count, int generations, const Circuit (&turns)[2],
                Wires* wires, Leaf* centres);
};

struct ByteKernel;

// What HASHLIFE_KERNEL names: the code for one kind of processor.
struct Kernel {
    const char* name;
    const BitKernel& bits;
    const ByteKernel& bytes;
    bool uses_avx2;  // also outside the kernel; see using_avx2
};

// The kernels that this processor can run, fastest first.
std::vector<const Kernel*> available_kernels();
const Kernel& current_kernel();
// No other thread may be using the engine meanwhile.
void choose_kernel(const Kernel& kernel);

}  // namespace hashlife
