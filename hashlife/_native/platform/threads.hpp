// What the standard library's threads lack: a chosen stack size, and handlers for fork.
#pragma once

#include <functional>

namespace hashlife {

// A thread with stack enough to recurse through `levels` levels of a tree. It joins when it is
// destroyed. If the system refuses a thread, the constructor throws std::bad_alloc.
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

}  // namespace hashlife
