// What the standard library lacks: virtual memory, and threads with a chosen stack size.
#pragma once

#include <cstddef>
#include <functional>

namespace hashlife {

// A range of addresses whose first `size()` bytes are usable and start as zeros. It grows in place,
// and if it is dense, on huge pages where the system offers them. A refusal is a std::bad_alloc.
class Pages {
public:
    enum Use { kDense, kSparse };

    Pages(size_t reserved_bytes, Use use);
    Pages(const Pages&) = delete;
    ~Pages();

    void resize(size_t bytes);
    // Back to zeros, which on Linux take no memory.
    void clear();
    // Gives back the memory of the whole pages in a range, whose contents become unspecified.
    void discard(size_t offset, size_t bytes);

    std::byte* data() const { return data_; }
    size_t size() const { return size_; }
    size_t reserved() const { return reserved_; }

private:
    const Use use_;
    void* mapping_ = nullptr;
    std::byte* data_ = nullptr;
    size_t reserved_ = 0, size_ = 0;
};

// A thread with stack enough to recurse through `levels` levels of a tree. Joins when destroyed.
class Thread {
public:
    Thread(int levels, std::function<void()> body);
    Thread(const Thread&) = delete;
    ~Thread();

private:
    std::function<void()> body_;
    void* handle_ = nullptr;
};

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// Into the second-level cache, which can wait on twice as many lines at once as the first.
inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

// For an object that lies in at most two cache lines.
template <class Object>
void prefetch_whole(const Object& object) {
    prefetch(&object);
    prefetch(reinterpret_cast<const char*>(&object + 1) - 1);
}

inline void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

}  // namespace hashlife
