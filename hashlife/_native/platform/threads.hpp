// What the standard library's threads lack: a chosen stack size, and handlers for fork.
#pragma once

#include <atomic>
#include <functional>

namespace hashlife {

// A thread with stack enough to recurse through `levels` levels of a tree. It joins when it is
// destroyed. If the system refuses a thread, the constructor throws std::bad_alloc.
class Thread {
public:
    Thread(int levels, std::function<void()> body);
    Thread(const Thread&) = delete;
    ~Thread();

    // True once the thread has found no memory at all, and so has ended without running its body.
    bool gave_up() const { return gave_up_; }

private:
    void run();
    void* start(size_t stack_bytes);

    std::atomic<bool> gave_up_{false};
    std::function<void()> body_;
    void* handle_ = nullptr;
};

// A thread's first exception allocates some thread-local state, and glibc aborts if it can't. So
// each thread calls this before it starts to use up memory.
void prepare_to_throw();

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace hashlife
