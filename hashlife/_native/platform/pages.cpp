#include "platform/pages.hpp"

#include <cstdint>
#include <cstring>
#include <new>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace hashlife {
namespace {

#ifdef _WIN32

size_t page_bytes() { return 4096; }
void* reserve(size_t bytes) { return VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS); }
void unreserve(void* start, size_t) { VirtualFree(start, 0, MEM_RELEASE); }
bool commit(void* start, size_t bytes, Pages::Use) {
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}
bool decommit(void* start, size_t bytes) { return VirtualFree(start, bytes, MEM_DECOMMIT); }

// Windows has no single call for this, so the pages can't be read for a moment. If memory is so
// short that another program takes them in that moment, all that we can do is wait for more.
bool swap_for_zeros(void* start, size_t bytes) {
    if (!decommit(start, bytes)) return false;
    while (!commit(start, bytes, Pages::kDense)) Sleep(10);
    return true;
}

#else

size_t page_bytes() { return size_t(sysconf(_SC_PAGESIZE)); }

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

bool decommit(void* start, size_t bytes) {
    return mmap(start, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) != MAP_FAILED;
}

// Only Linux promises zeros after this advice, and it refuses if the pages are locked. Other
// systems get fresh pages in place of the old.
bool swap_for_zeros(void* start, size_t bytes) {
#ifdef __linux__
    return madvise(start, bytes, MADV_DONTNEED) == 0;
#else
    constexpr int kFlags = MAP_PRIVATE | MAP_ANON | MAP_FIXED;
    return mmap(start, bytes, PROT_READ | PROT_WRITE, kFlags, -1, 0) != MAP_FAILED;
#endif
}

#endif

}  // namespace

Pages::Pages(size_t reserved_bytes, Use use)
    : use_(use), reserved_(round_up(reserved_bytes, kHugePageBytes)) {
    mapping_ = reserve(reserved_ + kHugePageBytes);
    if (!mapping_) throw std::bad_alloc();
    const auto start = round_up(reinterpret_cast<uintptr_t>(mapping_), kHugePageBytes);
    data_ = reinterpret_cast<std::byte*>(start);
}

Pages::~Pages() { unreserve(mapping_, reserved_ + kHugePageBytes); }

void Pages::resize(size_t bytes) {
    bytes = round_up(bytes, page_bytes());
    if (bytes > reserved_ || (bytes > size_ && !commit(data_ + size_, bytes - size_, use_))) {
        throw std::bad_alloc();
    }
    if (bytes < size_ && !decommit(data_ + bytes, size_ - bytes)) clear(bytes, size_ - bytes);
    size_ = bytes;
}

void Pages::clear(size_t offset, size_t bytes) noexcept {
    const size_t page = page_bytes(), end = offset + bytes;
    const size_t first = round_up(offset, page), last = end / page * page;
    if (first < last && swap_for_zeros(data_ + first, last - first)) {
        std::memset(data_ + offset, 0, first - offset);
        std::memset(data_ + last, 0, end - last);
    } else {
        std::memset(data_ + offset, 0, bytes);
    }
}

}  // namespace hashlife
