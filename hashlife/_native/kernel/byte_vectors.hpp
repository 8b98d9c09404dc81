// Vectors of cells, a byte each, as wide as the instruction set allows. Only byte_kernel.cpp
// includes this, and like all of that file it has internal linkage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace hashlife {
namespace {

#ifdef __AVX2__
constexpr size_t kWidth = 32;
#else
constexpr size_t kWidth = 16;
#endif

typedef uint8_t Bytes __attribute__((vector_size(kWidth)));

template <class Vector = Bytes>
Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
}

template <class Vector>
void store(void* to, Vector vector) {
    std::memcpy(to, &vector, sizeof vector);
}

// `condition` is the result of a comparison: all ones or all zeros in each byte.
template <class Condition>
Bytes choose(Condition condition, Bytes yes, Bytes no) {
#ifdef __AVX2__
    return Bytes(_mm256_blendv_epi8(__m256i(no), __m256i(yes), __m256i(condition)));
#else
    return (Bytes(condition) & yes) | (~Bytes(condition) & no);
#endif
}

#if defined(__SSSE3__) || defined(__aarch64__)

// A table of 16 bytes, looked up for a whole vector of places at once, in one instruction.
struct Lookup {
    Bytes entries;

    explicit Lookup(const uint8_t* table) {
        uint8_t repeated[kWidth];
        for (size_t at = 0; at < kWidth; at += 16) std::memcpy(repeated + at, table, 16);
        entries = load(repeated);
    }

    Bytes operator[](Bytes places) const {
#if defined(__AVX2__)
        return Bytes(_mm256_shuffle_epi8(__m256i(entries), __m256i(places)));
#elif defined(__SSSE3__)
        return Bytes(_mm_shuffle_epi8(__m128i(entries), __m128i(places)));
#else
        return Bytes(vqtbl1q_u8(uint8x16_t(entries), uint8x16_t(places)));
#endif
    }
};

#else

// The same for a processor with no such instruction. Comparing the places with each of the 16
// possible ones is still much quicker than taking the vector apart.
struct Lookup {
    Bytes entries[16];

    explicit Lookup(const uint8_t* table) {
        for (int place = 0; place < 16; ++place) entries[place] = Bytes{} + table[place];
    }

    Bytes operator[](Bytes places) const {
        Bytes found{};
#pragma GCC unroll 16
        for (uint8_t place = 0; place < 16; ++place) {
            found |= Bytes(places == place) & entries[place];
        }
        return found;
    }
};

#endif

// A bit for each byte that is not zero.
uint32_t nonzero_bits(Bytes bytes) {
#if defined(__AVX2__)
    return ~uint32_t(_mm256_movemask_epi8(__m256i(bytes == 0)));
#elif defined(__SSE2__)
    return uint32_t(_mm_movemask_epi8(__m128i(bytes == 0))) ^ 0xffff;
#else
    // Each byte keeps the bit for its place in its half of the vector. Multiplying a half by
    // 1, 1, 1, ... then adds up its eight bytes in the top one.
    typedef uint64_t Halves __attribute__((vector_size(16)));
    constexpr uint64_t kOwnBits = 0x8040201008040201, kOnes = 0x0101010101010101;
    const Halves bits = Halves(bytes != 0) & kOwnBits;
    return uint32_t(bits[0] * kOnes >> 56 | bits[1] * kOnes >> 56 << 8);
#endif
}

Bytes at_most_15(Bytes states) { return (states | Bytes(states > 15)) & 15; }

// What a dying cell becomes: the next state, or 0 after the last.
Bytes decayed(Bytes cells, int states) { return (cells + 1) & Bytes(cells != uint8_t(states - 1)); }

}  // namespace
}  // namespace hashlife
