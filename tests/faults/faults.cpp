// Makes the core's nth request to the system fail, for sweep.py. It is no part of the package.
//
// -DHASHLIFE_FAULTS=ON links this file with the linker's --wrap. That sends the core's calls of
// `name` to `__wrap_name` here, and calls of `__real_name` to the system. Python's own requests are
// left alone.
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <new>

namespace {

constexpr int64_t kNoted = 1 << 16;

std::atomic<int64_t> requests{0}, refusals{0}, first_refused{0}, last_refused{-1};
std::atomic<void*> callers[kNoted];

bool refuses(void* caller) {
    // Relaxed, so that ThreadSanitizer does not take this for an ordering between threads.
    constexpr auto kRelaxed = std::memory_order_relaxed;
    const int64_t number = requests.fetch_add(1, kRelaxed);
    if (number < kNoted) callers[number].store(caller, kRelaxed);
    if (number < first_refused.load(kRelaxed) || number > last_refused.load(kRelaxed)) return false;
    refusals.fetch_add(1, kRelaxed);
    errno = ENOMEM;
    return true;
}

}  // namespace

#define WRAP(Result, name, parameters, arguments, refusal) \
    Result __real_##name parameters;                       \
    Result __wrap_##name parameters {                      \
        if (refuses(__builtin_return_address(0))) refusal; \
        return __real_##name arguments;                    \
    }

// `name` is how the linker spells `operator new` or `operator new[]`. Each has four forms.
#define WRAP_NEW(name)                                                                         \
    WRAP(void*, name, (size_t bytes), (bytes), throw std::bad_alloc())                         \
    WRAP(void*, name##St11align_val_t, (size_t bytes, std::align_val_t unit), (bytes, unit),   \
         throw std::bad_alloc())                                                               \
    WRAP(void*, name##RKSt9nothrow_t, (size_t bytes, const std::nothrow_t& tag), (bytes, tag), \
         return nullptr)                                                                       \
    WRAP(void*, name##St11align_val_tRKSt9nothrow_t,                                           \
         (size_t bytes, std::align_val_t unit, const std::nothrow_t& tag), (bytes, unit, tag), \
         return nullptr)

extern "C" {

WRAP_NEW(_Znwm)
WRAP_NEW(_Znam)
WRAP(void*, mmap, (void* start, size_t bytes, int access, int flags, int file, off_t offset),
     (start, bytes, access, flags, file, offset), return MAP_FAILED)
WRAP(int, mprotect, (void* start, size_t bytes, int access), (start, bytes, access), return -1)
WRAP(int, madvise, (void* start, size_t bytes, int advice), (start, bytes, advice), return -1)
WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t* attributes, void* (*run)(void*), void* argument),
     (thread, attributes, run, argument), return EAGAIN)

#pragma GCC visibility push(default)

// Numbers the requests from 0 again, and will refuse those from `first` to `last`.
void faults_refuse(int64_t first, int64_t last) {
    requests = refusals = 0;
    first_refused = first, last_refused = last;
}

int64_t faults_requests() { return requests; }
int64_t faults_refusals() { return refusals; }

// The address of the code that made a request.
void* faults_caller(int64_t number) { return callers[std::min(number, kNoted - 1)]; }

#pragma GCC visibility pop
}
