#include "platform/threads.hpp"

#include <cstdlib>
#include <exception>
#include <new>
#include <utility>

#include "platform/pages.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace hashlife {
namespace {

constexpr size_t kBaseStack = 512 << 10, kStackPerLevel = 8 << 10;  // sanitizers need this much

}  // namespace

#ifdef _WIN32

void* Thread::start(size_t stack_bytes) {
    const auto run = [](void* self) -> DWORD {
        static_cast<Thread*>(self)->run();
        return 0;
    };
    return CreateThread(nullptr, stack_bytes, run, this, STACK_SIZE_PARAM_IS_A_RESERVATION,
                        nullptr);
}

static void join_thread(void* handle) {
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

#else

void* Thread::start(size_t stack_bytes) {
    const auto run = [](void* self) -> void* {
        static_cast<Thread*>(self)->run();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    const int error = pthread_create(&thread, &attributes, run, this);
    pthread_attr_destroy(&attributes);
    return error ? nullptr : reinterpret_cast<void*>(thread);
}

static void join_thread(void* handle) {
    pthread_join(reinterpret_cast<pthread_t>(handle), nullptr);
}

#endif

Thread::Thread(int levels, std::function<void()> body) : body_(std::move(body)) {
    handle_ = start(round_up(kBaseStack + kStackPerLevel * levels, 64 << 10));
    if (!handle_) throw std::bad_alloc();
}

Thread::~Thread() { join_thread(handle_); }

void Thread::run() {
    // The system may have had memory for the stack and no more, and then throwing an exception
    // would abort the process. So test for a little more with malloc, which just returns null.
    void* volatile room = std::malloc(32 << 10);
    gave_up_ = !room;
    std::free(room);
    if (gave_up_) return;
    prepare_to_throw();
    body_();
}

void prepare_to_throw() { [[maybe_unused]] const volatile int count = std::uncaught_exceptions(); }

void around_fork([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*in_parent)(),
                 [[maybe_unused]] void (*in_child)()) {
#ifndef _WIN32
    if (pthread_atfork(before, in_parent, in_child) != 0) throw std::bad_alloc();
#endif
}

}  // namespace hashlife
