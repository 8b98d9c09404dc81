// The hash table that keeps squares canonical: it finds a square's id from its contents. Threads
// add entries by compare-and-swap. None is ever removed, since growth and collection both rebuild
// the whole index from the arena.
//
// A bucket is one cache line: twelve ids, and a ten-bit fingerprint of each square's hash. So a
// search reads one line, has no branch for each entry, and seldom reads a square that it doesn't
// want. A bucket fills from the front, and a full one overflows into the next.
#pragma once

#include <algorithm>
#include <bit>

#include "store/arena.hpp"
#include "store/safepoints.hpp"

namespace hashlife {

class alignas(64) Bucket {
public:
    static constexpr int kSize = 12;

    // The fingerprints as they were at one moment: six fields of ten bits in each word, 0 where
    // vacant.
    struct Fingerprints {
        uint64_t front, back;

        bool full() const { return back >> 50 != 0; }

        // The places that may have this fingerprint, as a set of bits for `first_place` to read. It
        // has all that do, and may have a few more.
        uint64_t matching(uint64_t fingerprint) const {
            return zero_fields(front ^ fingerprint * kOnes) >> 1 |
                   zero_fields(back ^ fingerprint * kOnes);
        }
    };

    // A fingerprint is at least 2, so that it can't be confused with a vacant place. It is 512 or
    // more only for a leaf, so that a search for a node never finds a leaf, nor the other way
    // round.
    static uint32_t fingerprint_of(uint64_t hash, Kind kind) {
        return std::max<uint32_t>(hash >> 23 & 511, 2) + 512 * kind;
    }

    static int first_place(uint64_t places) {
        const int bit = std::countr_zero(places);
        return (bit * 26 >> 8) + (bit & 1) * 6;  // bit / 10, in the front or the back
    }

    // A bucket fills from the front. Reading the back word first ensures that, if it holds
    // anything, the front word that is read after it is full.
    Fingerprints fingerprints() const {
        const uint64_t back = words_[1].load(std::memory_order_acquire);
        return {words_[0].load(std::memory_order_acquire), back};
    }

    Id id_at(int place) const {
        // Another thread may have written the fingerprint and be just about to write the id.
        Id id;
        while ((id = ids_[place].load(std::memory_order_acquire)) == kEmpty)
            std::this_thread::yield();
        return id;
    }

    // Adds an entry, unless the bucket has changed since `seen`, which is not full.
    bool try_add(Fingerprints seen, uint64_t fingerprint, Id id) {
        const bool at_back = seen.front >> 50 != 0;
        uint64_t word = at_back ? seen.back : seen.front;
        const int field = (std::bit_width(word) + 9) * 26 >> 8;
        if (!words_[at_back].compare_exchange_strong(word, word | fingerprint << 10 * field))
            return false;
        ids_[6 * at_back + field].store(id, std::memory_order_release);
        return true;
    }

private:
    static constexpr uint64_t kOnes = 0x0004'0100'4010'0401;  // the lowest bit of each field

    // Sets the top bit of each field that is 0, by the usual trick: only 0 borrows when 1 is
    // subtracted. The borrow can also flag a next field that is 1. That false match is harmless,
    // since two fingerprints that differ only in their lowest bit are of the same kind of square.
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

    explicit Index(size_t max_bytes) : pages_(max_bytes, Pages::kDense) { resize(sizeof(Bucket)); }

    Table table() const { return {pages_.data<Bucket>(), bytes() / sizeof(Bucket)}; }
    size_t bytes() const { return pages_.size(); }
    size_t max_bytes() const { return pages_.reserved(); }
    size_t room() const { return size_t(double(bytes()) / kBytesPerSquare); }

    // After a change of size, it is unusable until it is rebuilt. A refusal changes nothing.
    void resize(size_t bytes) { pages_.resize(bytes); }
    // Empties the index and adds every square of the arena. Once it has begun, it can't fail.
    Maintenance rebuild(const Arena& arena);

private:
    void add_blocks(const Arena& arena, Kind kind, size_t first, size_t last);

    Pages pages_;
};

}  // namespace hashlife
