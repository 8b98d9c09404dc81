// What keeps a square alive: a Handle between calls, and a thread's root stack during one.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "store/node.hpp"

namespace hashlife {

class Handle {
public:
    explicit Handle(Square square);
    Handle(const Handle& other) : Handle(other.square_) {}
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    Square square() const { return square_; }

private:
    Square square_;
    size_t entry_;
};

// The ids of all Handles. The table holds copies of the ids rather than pointers to the Handles,
// because after a fork some Handles lie on the stacks of threads that no longer exist.
class HandleTable {
public:
    size_t add(Id id);
    void remove(size_t entry) noexcept;
    void append_to(std::vector<Id>& roots);

    std::mutex mutex;  // guards everything below

private:
    struct Entry {
        Id id;
        uint32_t next_free;
    };

    std::vector<Entry> entries_;
    uint32_t first_free_ = 0;  // or the size, if none is free
};

// A stack of ids, in chunks that never move, so that other threads can work on parts of it.
class RootStack {
public:
    static constexpr size_t kChunkSize = 8192, kChunkBytes = kChunkSize * sizeof(Id);

    struct Mark {
        size_t chunk;
        Id* top;
    };

    RootStack() {
        chunks_.push_back(std::unique_ptr<Chunk>(new Chunk));
        clear();
    }

    bool has_room(size_t count) const { return count <= size_t(end_ - top_); }
    // Moves on to an empty chunk, and returns the bytes that it had to allocate for that.
    size_t next_chunk();
    // The ids must be written before the next safepoint.
    Id* push(size_t count) { return std::exchange(top_, top_ + count); }

    Mark mark() const { return {current_, top_}; }
    void pop_to(Mark mark) {
        if (mark.chunk != current_) end_ = std::end(chunks_[current_ = mark.chunk]->ids);
        top_ = mark.top;
    }

    void clear() noexcept;
    void append_to(std::vector<Id>& roots) const;

private:
    struct Chunk {
        Id ids[kChunkSize];
        Id* top;  // once the stack has moved on
    };

    std::vector<std::unique_ptr<Chunk>> chunks_;
    size_t current_ = 0;
    Id *top_ = nullptr, *end_ = nullptr;
};

}  // namespace hashlife
