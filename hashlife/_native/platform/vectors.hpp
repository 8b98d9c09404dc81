// Vectors of four 32-bit lanes, which every 64-bit processor has.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace hashlife {

typedef uint32_t Lanes __attribute__((vector_size(16)));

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

// A bit for each lane that is zero.
[[gnu::always_inline]] inline unsigned zero_lanes(Lanes lanes) {
#ifdef __SSE2__
    return unsigned(_mm_movemask_ps(__m128(lanes == 0)));
#else
    const Lanes bits = Lanes(lanes == 0) & Lanes{1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

// The top half of a product.
inline uint32_t multiply_high(uint32_t a, uint32_t b) { return uint32_t(uint64_t(a) * b >> 32); }

[[gnu::always_inline]] inline Lanes multiply_high(Lanes a, uint32_t b) {
#ifdef __SSE2__
    const __m128i factor = _mm_set1_epi32(int(b));
    return shuffle<1, 3, 5, 7>(Lanes(_mm_mul_epu32(__m128i(shuffle<0, 0, 1, 1>(a, a)), factor)),
                               Lanes(_mm_mul_epu32(__m128i(shuffle<2, 2, 3, 3>(a, a)), factor)));
#else
    return Lanes{multiply_high(a[0], b), multiply_high(a[1], b), multiply_high(a[2], b),
                 multiply_high(a[3], b)};
#endif
}

[[gnu::always_inline]] inline Lanes load_lanes(const void* address) {
    Lanes lanes;
    std::memcpy(&lanes, address, sizeof lanes);
    return lanes;
}

}  // namespace hashlife
