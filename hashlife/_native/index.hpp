// Finds a square's id from its hash: an open-addressing table with linear probing. Threads add
// entries by compare-and-swap; only chores remove them.
//
// An entry holds the hash beside the id, so a probe seldom reads a square that it doesn't want, and
// resizing reads none. An entry's home rises with its hash, so resizing is one pass from end to
// end.
#pragma once

#include "arena.hpp"
#include "world.hpp"

namespace hashlife {

struct alignas(8) Entry {
    Id id = kEmpty;
    uint32_t hash = 0;
};

class Index {
public:
    // The table by value, for loops that should hold it in registers.
    struct Table {
        std::atomic<Entry>* entries;
        size_t size;

        size_t home(uint32_t hash) const { return uint64_t(hash) * size >> 32; }
        size_t after(size_t place) const { return place + 1 == size ? 0 : place + 1; }
    };

    static constexpr size_t kMaxSize = size_t(1) << 32;

    explicit Index(size_t size) : pages_(allocate(size)), size_(size) {}

    Table table() const { return {reinterpret_cast<std::atomic<Entry>*>(pages_.data()), size_}; }
    size_t size() const { return size_; }

    Chore resize(size_t size);
    Chore drop_unmarked(Arena& arena);

private:
    static Pages allocate(size_t size);

    Pages pages_;
    size_t size_;
};

}  // namespace hashlife
