// Vectors of four 32-bit lanes, which every 64-bit processor has.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

namespace hashlife {

typedef int32_t Lanes __attribute__((vector_size(16)));

// The lanes of a followed by b, in a new order. Each file that uses it gets its own copy, since
// files may be compiled for different processors.
template <int... lane, class Vector>
static Vector shuffle(Vector a, Vector b) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, lane...);
#else
    return __builtin_shuffle(a, b, Vector{lane...});
#endif
}

[[gnu::always_inline]] inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const Lanes ab_low = shuffle<0, 4, 1, 5>(a, b), ab_high = shuffle<2, 6, 3, 7>(a, b);
    const Lanes cd_low = shuffle<0, 4, 1, 5>(c, d), cd_high = shuffle<2, 6, 3, 7>(c, d);
    a = shuffle<0, 1, 4, 5>(ab_low, cd_low), b = shuffle<2, 3, 6, 7>(ab_low, cd_low);
    c = shuffle<0, 1, 4, 5>(ab_high, cd_high), d = shuffle<2, 3, 6, 7>(ab_high, cd_high);
}

// A bit for each lane of a comparison.
[[gnu::always_inline]] inline uint64_t bits_of(Lanes truths) {
#ifdef __SSE2__
    typedef float Floats __attribute__((vector_size(16)));
    return unsigned(__builtin_ia32_movmskps(Floats(truths)));
#else
    const Lanes bits = truths & Lanes{1, 2, 4, 8};
    return unsigned(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

[[gnu::always_inline]] inline Lanes load_lanes(const void* address) {
    Lanes lanes;
    std::memcpy(&lanes, address, sizeof lanes);
    return lanes;
}

// Two adjacent words that other threads may be writing, each read whole. On x86 one aligned vector
// load does that, and is an acquire too.
[[gnu::always_inline]] inline Lanes load_pair(const std::atomic<uint64_t>* words) {
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
    return *reinterpret_cast<const volatile Lanes*>(words);
#else
    typedef uint64_t Pair __attribute__((vector_size(16)));
    return Lanes(
        Pair{words[0].load(std::memory_order_acquire), words[1].load(std::memory_order_acquire)});
#endif
}

}  // namespace hashlife
