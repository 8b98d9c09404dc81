// Finds a square's id from its hash. Threads add entries by compare-and-swap; none is ever removed,
// since growth and collection both rebuild the index from the arena.
//
// A bucket is one cache line: twelve ids, and ten more bits of the hash of each, its print. So a
// search reads one line, has no branch for each entry, and seldom reads a square that it doesn't
// want. A bucket fills from the front, and a full one overflows into the next.
#pragma once

#include <algorithm>
#include <bit>

#include "store/arena.hpp"
#include "store/world.hpp"

namespace hashlife {

class alignas(64) Bucket {
public:
    static constexpr int kSize = 12;

    // The prints as they were at one moment: six fields of ten bits in each word, 0 where vacant.
    struct Prints {
        uint64_t front, back;

        bool full() const { return back >> 50 != 0; }

        // A set of places, to be read by `first_place`. After a true one, it may hold false ones.
        uint64_t matching(uint64_t print) const {
            return zero_fields(front ^ print * kOnes) >> 1 | zero_fields(back ^ print * kOnes);
        }
    };

    // Never below 2, and 512 or more only for a leaf, so that nodes and leaves can share the index.
    static uint32_t print_of(uint64_t hash, Kind kind) {
        return std::max<uint32_t>(hash >> 23 & 511, 2) + 512 * kind;
    }

    static int first_place(uint64_t places) {
        const int bit = std::countr_zero(places);
        return (bit * 26 >> 8) + (bit & 1) * 6;  // bit / 10, in the front or the back
    }

    // The back is read first: if it holds anything, the front is complete.
    Prints prints() const {
        const uint64_t back = words_[1].load(std::memory_order_acquire);
        return {words_[0].load(std::memory_order_acquire), back};
    }

    Id id_at(int place) const {
        Id id;  // follows its print at once
        while ((id = ids_[place].load(std::memory_order_acquire)) == kEmpty)
            std::this_thread::yield();
        return id;
    }

    // Adds an entry, unless the bucket has changed since `seen`, which is not full.
    bool try_add(Prints seen, uint64_t print, Id id) {
        const bool at_back = seen.front >> 50 != 0;
        uint64_t word = at_back ? seen.back : seen.front;
        const int field = (std::bit_width(word) + 9) * 26 >> 8;
        if (!words_[at_back].compare_exchange_strong(word, word | print << 10 * field))
            return false;
        ids_[6 * at_back + field].store(id, std::memory_order_release);
        return true;
    }

private:
    static constexpr uint64_t kOnes = 0x0004'0100'4010'0401;  // the lowest bit of each field

    // The top bit of each field that is 0, since taking 1 from it borrows. A field of 1 after that
    // borrows too; as a difference of prints, that is an entry of the right kind.
    static uint64_t zero_fields(uint64_t word) { return (word - kOnes) & ~word & 512 * kOnes; }

    std::atomic<uint64_t> words_[2];
    std::atomic<Id> ids_[kSize];
};

class Index {
public:
    static constexpr double kMaxLoad = 0.85;
    static constexpr double kBytesPerSquare = sizeof(Bucket) / (Bucket::kSize * kMaxLoad);

    // The table by value, for loops that should hold it in registers.
    struct Table {
        Bucket* buckets;
        size_t size;

        Bucket* home(uint64_t hash) const { return buckets + ((hash >> 32) * size >> 32); }
        Bucket* after(Bucket* bucket) const {
            return bucket + 1 == buckets + size ? buckets : bucket + 1;
        }
    };

    Index(size_t bytes, size_t max_bytes) : pages_(max_bytes, Pages::kDense) {
        pages_.resize(bytes);
    }

    Table table() const {
        return {reinterpret_cast<Bucket*>(pages_.data()), bytes() / sizeof(Bucket)};
    }
    size_t bytes() const { return pages_.size(); }
    size_t max_bytes() const { return pages_.reserved(); }
    size_t room() const { return size_t(double(bytes()) / kBytesPerSquare); }

    // Makes it hold just the arena's squares. If the memory is refused, nothing changes.
    Chore rebuild(Arena& arena, size_t bytes);

private:
    void add_block(Arena& arena, size_t block);

    Pages pages_;
};

}  // namespace hashlife
