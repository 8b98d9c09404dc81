#include "platform/platform.hpp"

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <sys/mman.h>
#endif

namespace hashlife {
namespace {

constexpr size_t kPage = 64 << 10;  // a multiple of the page size on every system that we know
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kBaseStack = 512 << 10, kStackPerLevel = 8 << 10;  // sanitizers need this much

size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

#ifdef _WIN32

void* reserve(size_t bytes) { return VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS); }
void unreserve(void* start, size_t) { VirtualFree(start, 0, MEM_RELEASE); }
bool commit(void* start, size_t bytes, Pages::Use) {
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}
void decommit(void* start, size_t bytes) { VirtualFree(start, bytes, MEM_DECOMMIT); }
void forget(void* start, size_t bytes) { DiscardVirtualMemory(start, bytes); }
void zero(void* start, size_t bytes) { ZeroMemory(start, bytes); }

void* start_thread(size_t stack_bytes, std::function<void()>* body) {
    const auto run = [](void* body) -> DWORD {
        (*static_cast<std::function<void()>*>(body))();
        return 0;
    };
    return CreateThread(nullptr, stack_bytes, run, body, STACK_SIZE_PARAM_IS_A_RESERVATION,
                        nullptr);
}

void join_thread(void* handle) {
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

#else

void* reserve(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
}

void unreserve(void* start, size_t bytes) { munmap(start, bytes); }

bool commit(void* start, size_t bytes, [[maybe_unused]] Pages::Use use) {
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, use == Pages::kDense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
    return mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0;
}

void decommit(void* start, size_t bytes) {
    mmap(start, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0);
}

void forget(void* start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

void zero(void* start, size_t bytes) {
#ifdef __linux__
    forget(start, bytes);
#else
    std::memset(start, 0, bytes);
#endif
}

void* start_thread(size_t stack_bytes, std::function<void()>* body) {
    const auto run = [](void* body) -> void* {
        (*static_cast<std::function<void()>*>(body))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    const int error = pthread_create(&thread, &attributes, run, body);
    pthread_attr_destroy(&attributes);
    return error ? nullptr : reinterpret_cast<void*>(thread);
}

void join_thread(void* handle) { pthread_join(reinterpret_cast<pthread_t>(handle), nullptr); }

#endif

}  // namespace

Pages::Pages(size_t reserved_bytes, Use use)
    : use_(use), reserved_(round_up(reserved_bytes, kPage)) {
    mapping_ = reserve(reserved_ + kHugePage);
    if (!mapping_) throw std::bad_alloc();
    data_ =
        reinterpret_cast<std::byte*>(round_up(reinterpret_cast<uintptr_t>(mapping_), kHugePage));
}

Pages::~Pages() { unreserve(mapping_, reserved_ + kHugePage); }

void Pages::resize(size_t bytes) {
    bytes = round_up(bytes, kPage);
    if (bytes > reserved_ || (bytes > size_ && !commit(data_ + size_, bytes - size_, use_))) {
        throw std::bad_alloc();
    }
    if (bytes < size_) decommit(data_ + bytes, size_ - bytes);
    size_ = bytes;
}

void Pages::clear() { zero(data_, size_); }

void Pages::discard(size_t offset, size_t bytes) {
    const size_t first = round_up(offset, kPage), last = (offset + bytes) / kPage * kPage;
    if (first < last) forget(data_ + first, last - first);
}

Thread::Thread(int levels, std::function<void()> body) : body_(std::move(body)) {
    handle_ = start_thread(round_up(kBaseStack + kStackPerLevel * levels, kPage), &body_);
    if (!handle_) throw std::bad_alloc();
}

Thread::~Thread() { join_thread(handle_); }

void around_fork([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*in_parent)(),
                 [[maybe_unused]] void (*in_child)()) {
#ifndef _WIN32
    pthread_atfork(before, in_parent, in_child);
#endif
}

}  // namespace hashlife
