// Two words that threads read and write together, never seeing half of a write.
//
// On x86 processors with AVX2, Intel and AMD promise that an aligned 16-byte vector is read and
// written atomically, so that is used. Elsewhere a sequence lock does the job: a writer makes a
// version number odd while it writes, and a reader starts again if the version was odd or has
// changed.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "platform/processor.hpp"

namespace hashlife {

class alignas(16) AtomicPair {
public:
    struct Value {
        uint64_t low, high;
    };

    // One word alone. It is only a hint, since the other may belong to another write.
    uint64_t low() const { return low_.load(std::memory_order_relaxed); }
    uint64_t high() const { return high_.load(std::memory_order_relaxed); }

    [[gnu::always_inline]] Value load() const {
        if (!kVectorsAreAtomic) return load_by_version();
        const Vector vector = *reinterpret_cast<const volatile Vector*>(this);
        std::atomic_signal_fence(std::memory_order_acquire);
        return {vector[0], vector[1]};
    }

    [[gnu::always_inline]] void store(Value value) {
        if (!kVectorsAreAtomic) return store_by_version(value);
        std::atomic_signal_fence(std::memory_order_release);
        *reinterpret_cast<volatile Vector*>(this) = Vector{value.low, value.high};
    }

private:
    typedef uint64_t Vector __attribute__((vector_size(16), may_alias));

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)  // which only knows of atomics
    static constexpr const bool& kVectorsAreAtomic = using_avx2;
#define HASHLIFE_BY_VERSION [[gnu::cold, gnu::noinline]]
#else
    static constexpr bool kVectorsAreAtomic = false;
#define HASHLIFE_BY_VERSION
#endif

    // A pair has no room for a version number, so pairs share the numbers in a small table, by
    // their addresses.
    std::atomic<uint32_t>& version() const {
        static std::atomic<uint32_t> versions[1 << 12];
        return versions[reinterpret_cast<uintptr_t>(this) / sizeof *this % std::size(versions)];
    }

    HASHLIFE_BY_VERSION Value load_by_version() const {
        for (;; std::this_thread::yield()) {
            const uint32_t seen = version().load(std::memory_order_acquire);
            const Value value{low_.load(std::memory_order_acquire),
                              high_.load(std::memory_order_acquire)};
            if (seen % 2 == 0 && version().load(std::memory_order_acquire) == seen) return value;
        }
    }

    HASHLIFE_BY_VERSION void store_by_version(Value value) {
        uint32_t seen;
        while ((seen = version().fetch_or(1, std::memory_order_acquire)) % 2)
            std::this_thread::yield();
        low_.store(value.low, std::memory_order_release);
        high_.store(value.high, std::memory_order_release);
        version().store(seen + 2, std::memory_order_release);
    }
#undef HASHLIFE_BY_VERSION

    std::atomic<uint64_t> low_, high_;
};

}  // namespace hashlife
