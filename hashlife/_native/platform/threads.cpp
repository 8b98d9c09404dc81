#include "platform/threads.hpp"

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

#ifdef _WIN32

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

Thread::Thread(int levels, std::function<void()> body) : body_(std::move(body)) {
    handle_ = start_thread(round_up(kBaseStack + kStackPerLevel * levels, 64 << 10), &body_);
    if (!handle_) throw std::bad_alloc();
}

Thread::~Thread() { join_thread(handle_); }

void around_fork([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*in_parent)(),
                 [[maybe_unused]] void (*in_child)()) {
#ifndef _WIN32
    if (pthread_atfork(before, in_parent, in_child) != 0) throw std::bad_alloc();
#endif
}

}  // namespace hashlife
