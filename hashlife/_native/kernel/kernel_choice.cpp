#include "kernel/kernel.hpp"
#include "platform/processor.hpp"

namespace hashlife {

extern const Kernel portable_kernel, avx2_kernel, avx512_kernel;

std::vector<const Kernel*> available_kernels() {
    std::vector<const Kernel*> kernels;
#ifdef HASHLIFE_X86_KERNELS
    const VectorSupport support = vector_support();
    if (support.avx512) kernels.push_back(&avx512_kernel);
    if (support.avx2) kernels.push_back(&avx2_kernel);
#endif
    kernels.push_back(&portable_kernel);
    return kernels;
}

static std::atomic<const Kernel*> chosen = available_kernels().front();

const Kernel& current_kernel() { return *chosen; }
void choose_kernel(const Kernel& kernel) { chosen = &kernel; }

}  // namespace hashlife
