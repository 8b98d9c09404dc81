#include "kernel/byte_kernel.hpp"
#include "kernel/kernel.hpp"
#include "platform/processor.hpp"

namespace hashlife {

// The baseline is what every processor of the architecture has: SSE2 on x86, and NEON on Arm.
extern const BitKernel baseline_bit_kernel, avx2_bit_kernel, avx512_bit_kernel;
extern const ByteKernel baseline_byte_kernel, ssse3_byte_kernel, avx2_byte_kernel;

std::vector<const Kernel*> available_kernels() {
#ifdef HASHLIFE_X86_KERNELS
    // The portable kernel has vectors of 16 bytes. NEON can look them up in a table, but on x86
    // that takes SSSE3, which only very old processors and some virtual machines lack. They get the
    // code of "sse2", which has a name of its own so that it can be tested on any processor.
    static const VectorSupport support = vector_support();
    static const Kernel avx512{"avx512", avx512_bit_kernel, avx2_byte_kernel, true};
    static const Kernel avx2{"avx2", avx2_bit_kernel, avx2_byte_kernel, true};
    static const Kernel portable{"portable", baseline_bit_kernel,
                                 support.ssse3 ? ssse3_byte_kernel : baseline_byte_kernel, false};
    static const Kernel sse2{"sse2", baseline_bit_kernel, baseline_byte_kernel, false};
    if (support.avx2 && support.avx512) return {&avx512, &avx2, &portable, &sse2};
    if (support.avx2) return {&avx2, &portable, &sse2};
    return {&portable, &sse2};
#else
    static const Kernel portable{"portable", baseline_bit_kernel, baseline_byte_kernel, false};
    return {&portable};
#endif
}

static const Kernel* chosen = available_kernels().front();

const Kernel& current_kernel() { return *chosen; }

void choose_kernel(const Kernel& kernel) {
    chosen = &kernel;
    using_avx2 = kernel.uses_avx2;
}

}  // namespace hashlife
