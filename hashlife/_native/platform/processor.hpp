// Hints to the processor, and which vector instructions it has.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace hashlife {

// GCC takes a function that only prefetches for one that does nothing, and drops the calls to it.
// The empty statement prevents that.
inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    asm volatile("");
}

// For an object that lies in at most two cache lines.
template <class Object>
void prefetch_whole(const Object& object) {
    prefetch(&object);
    prefetch(reinterpret_cast<const char*>(&object + 1) - 1);
}

// Hides a value from the compiler, so that it can't turn a choice among values into a branch.
template <class Word>
[[gnu::always_inline]] inline Word opaque(Word word) {
    asm("" : "+r"(word));
    return word;
}

inline void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

struct VectorSupport {
    bool ssse3 = false, avx2 = false, avx512 = false;
};

// This asks the processor itself, since __builtin_cpu_supports needs a library that clang-cl does
// not link. The system must also save the wider registers, which XCR0 says.
inline VectorSupport vector_support() {
#ifdef __x86_64__
    constexpr uint32_t kAvxRegisters = 0x06, kAvx512Registers = 0xe6;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d)) return {};
    const bool ssse3 = c & bit_SSSE3;
    if (!(c & bit_OSXSAVE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return {ssse3};
    uint32_t saved, unused;
    asm volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    return {ssse3, (b & bit_AVX2) && (saved & kAvxRegisters) == kAvxRegisters,
            (b & bit_AVX512F) && (saved & kAvx512Registers) == kAvx512Registers};
#else
    return {};
#endif
}

// Whether code outside the kernel may rely on AVX2. Choosing the portable kernel turns it off, so
// that the paths that other processors take can be tested and timed on this one.
inline bool using_avx2 = vector_support().avx2;

// Runs `work`, in a second copy that is compiled for AVX2 if that is in use.
template <class Work>
[[gnu::always_inline]] inline auto with_avx2_if_there(const Work& work) {
#ifdef __x86_64__
    struct Copy {
        [[gnu::target("avx2"), gnu::flatten]] static auto run(const Work& work) { return work(); }
    };
    if (using_avx2) return Copy::run(work);
#endif
    return work();
}

}  // namespace hashlife
