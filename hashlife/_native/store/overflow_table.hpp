// The hash table for the cached results that have no slot of their own.
//
// It is lossy: a new entry pushes an old one out of a full bucket. The victim is chosen by the
// CLOCK algorithm. A hand goes round the bucket, and spares any entry that has been used since it
// last came by. It takes a life from each of the others, and stops at the first that has none. An
// entry starts with lives for its cost, and gains one for each turn of the hand in which it is
// used.
//
// A bucket is guarded by a sequence lock. A writer sets the lock bit of its header, and raises the
// version when it is done. A reader takes no lock, and starts again if the header has changed.
#pragma once

#include "platform/pages.hpp"
#include "platform/processor.hpp"
#include "store/hash.hpp"
#include "store/safepoints.hpp"

namespace hashlife {

// What a result is cached under: a window, and a square that names the rule and the generations.
struct Question {
    Quad window;
    Id key;
};

inline uint64_t hash_of(const Question& question) {
    const auto rows = std::bit_cast<std::array<uint64_t, 2>>(question.window);
    return finish_hash(fold_product(rows[0] ^ kSalt, rows[1] ^ kPepper) + question.key);
}

class OverflowTable {
    struct Bucket;

public:
    static constexpr int kWays = 5;
    static constexpr unsigned kMaxLives = 3;
    static constexpr size_t kBucketBytes = 128;

    struct Entry {
        Question question;
        Cached cached;
    };

    explicit OverflowTable(size_t max_bytes) : pages_(max_bytes, Pages::kDense) {
        make_room(kBucketBytes);
        size_ = 1;
    }

    size_t bytes() const { return size_ * kBucketBytes; }
    size_t max_bytes() const { return pages_.reserved(); }

    void expect(uint64_t hash) const { prefetch_whole(home(hash)); }

    // The table by value, for loops that should hold it in registers.
    struct Reader {
        const Bucket* buckets;
        size_t size;

        // The common case of a hit, with no branch. If it returns false, `result` is kEmpty, and
        // `find_or_claim` has the last word.
        [[gnu::always_inline]] bool peek(const Question& question, uint64_t hash,
                                         Id& result) const {
            const Bucket& bucket = buckets[(hash >> 32) * size >> 32];
            const Header header = bucket.header.load(std::memory_order_acquire);
            const uint64_t ways = header.ways_with(Header::fingerprint_of(hash));
            const int bit = std::countr_zero(ways | Header::kLastWay);
            const Words held = bucket.read(Header::first_way(ways | Header::kLastWay));
            const auto rows = std::bit_cast<std::array<uint64_t, 2>>(question.window);
            const uint64_t changed =
                (header.bits & Header::kLock) |
                (header.bits ^ bucket.header.load(std::memory_order_acquire).bits);
            const uint64_t wrong =
                (held[0] ^ rows[0]) | (held[1] ^ rows[1]) | (Id(held[2]) ^ question.key) | changed;
            const Cached cached = Cached(held[2] >> 32);
            const bool found = (wrong == 0) & is_result(cached) & (header.bits >> bit & 1);
            result = result_of(cached) & -Id(found);
            return found;
        }
    };

    Reader reader() const { return {pages_.data<Bucket>(), size_}; }

    // Returns what is cached for the question. If that is nothing, or another jump's claim, it puts
    // `claim` there and returns nothing.
    [[gnu::always_inline]] Cached find_or_claim(const Question& question, uint64_t hash,
                                                Cached claim) {
        Bucket& bucket = home(hash);
        for (;;) {
            Header header = bucket.read_header();
            Cached cached = Cached::nothing;
            int way = bucket.find(header, question, hash, cached);
            if (is_result(cached) || cached == claim) {
                if (bucket.header.load(std::memory_order_acquire) != header) continue;
                if (!header.is_fresh(way)) {
                    bucket.try_replace(
                        header, header.refreshed(way, std::min(header.lives(way) + 1, kMaxLives)));
                }
                return cached;
            }
            if (!bucket.try_lock(header)) continue;
            if (way < 0) way = header.choose_victim(hash);
            bucket.write_and_unlock(header, way, {question, claim}, hash, 0);
            return Cached::nothing;
        }
    }

    [[gnu::always_inline]] void put(const Entry& entry, unsigned lives, bool fresh) {
        const uint64_t hash = hash_of(entry.question);
        Bucket& bucket = home(hash);
        Header header = bucket.lock();
        Cached old;
        int way = bucket.find(header, entry.question, hash, old);
        if (way < 0) {
            way = header.choose_victim(hash);
        } else {
            lives = std::max(lives, header.lives(way));
        }
        bucket.write_and_unlock(header, way, entry, hash, lives, fresh);
    }

    // How much an entry has been used, and how much it cost, from 0 to kMaxWorth.
    static constexpr unsigned kMaxWorth = kMaxLives + 1;
    size_t buckets() const { return size_; }

    // Visits the entries of one worth in a range of buckets. No thread may be writing.
    template <class Visit>
    void for_each(size_t first, size_t last, unsigned worth, Visit visit) const {
        for (const Bucket& bucket : std::span(pages_.data<Bucket>() + first, last - first)) {
            const Header header = bucket.read_header();
            for (uint64_t ways = header.ways_of_worth(worth); ways; ways &= ways - 1) {
                visit(std::bit_cast<Entry>(bucket.read(Header::first_way(ways))));
            }
        }
    }

    // Gets the memory for a table of this size. A refusal changes nothing.
    void make_room(size_t bytes) { pages_.resize(std::max(bytes, pages_.size())); }

    // Passes each entry through `update`, which may change it, and returns whether to keep it. Then
    // it moves them all to their places in a table of `new_bytes`, for which there must be room.
    // That is read only when the coroutine starts, and from then on it can't fail.
    Maintenance rehash(const size_t& new_bytes, std::function<bool(Entry&)> update);
    size_t entries_rehashed() const { return entries_rehashed_; }

private:
    //     | version: 15 bits | lock: 1 | hand: 3 | for each way: | lives: 2 | fresh: 1 |
    //     fingerprint: 6 | |
    struct Header {
        static constexpr unsigned kVacant = 0, kMisplaced = 1;  // in place of a fingerprint
        static constexpr uint64_t kOnes = 0x10'0804'0201;       // the lowest bit of each way
        static constexpr uint64_t kLastWay = uint64_t(64) << 9 * (kWays - 1);
        static constexpr uint64_t kLock = uint64_t(1) << 48;

        uint64_t bits;

        bool operator==(const Header&) const = default;

        static unsigned fingerprint_of(uint64_t hash) {
            return std::max(unsigned(hash >> 26 & 63), kMisplaced + 1);
        }

        // A set of ways, to be read by `first_way`. Adding 63 to a difference carries unless it is
        // zero.
        uint64_t ways_with(unsigned fingerprint) const {
            return ~(((bits ^ fingerprint * kOnes) & 63 * kOnes) + 63 * kOnes) & 64 * kOnes;
        }
        uint64_t occupied_ways() const { return ways_with(kVacant) ^ 64 * kOnes; }
        uint64_t ways_of_worth(unsigned worth) const {
            const Header worths{(bits >> 7 & 3 * kOnes) + (bits >> 6 & kOnes)};
            return worths.ways_with(worth) & occupied_ways();
        }
        static int first_way(uint64_t ways) { return std::countr_zero(ways) * 57 >> 9; }  // over 9

        unsigned lives(int way) const { return bits >> (9 * way + 7) & 3; }
        Header with_field(int first_bit, int width, uint64_t value) const {
            return {(bits & ~(((uint64_t(1) << width) - 1) << first_bit)) | value << first_bit};
        }
        Header with_lives(int way, unsigned lives) const {
            return with_field(9 * way + 7, 2, lives);
        }
        bool is_fresh(int way) const { return bits >> (9 * way + 6) & 1; }
        Header refreshed(int way, unsigned lives) const {
            return with_field(9 * way + 6, 3, lives << 1 | 1);
        }
        Header with_way(int way, unsigned fingerprint, unsigned lives, bool fresh = false) const {
            return with_field(9 * way, 9, lives << 7 | fresh << 6 | fingerprint);
        }

        // Moves the hand on. An entry with several lives loses one only now and then, by the chance
        // in `random`, so that it lasts many turns.
        int choose_victim(uint64_t random) {
            if (const uint64_t vacant = ways_with(kVacant)) return first_way(vacant);
            for (int way = int(bits >> 45 & 7);; random = random * kSalt + 1) {
                const int next = way + 1 == kWays ? 0 : way + 1;
                const unsigned left = lives(way);
                if (is_fresh(way)) {
                    *this = with_field(9 * way + 6, 1, 0);
                } else if (left == 0) {
                    return *this = with_field(45, 3, next), way;
                } else if ((random >> 20 & ((1 << left) - 1)) == 0) {
                    *this = with_lives(way, left - 1);
                }
                way = next;
            }
        }
    };

    using Words = std::array<uint64_t, 3>;  // an Entry

    struct alignas(kBucketBytes) Bucket {
        std::atomic<Header> header;
        std::atomic<uint64_t> words[kWays][3];

        Header read_header() const {
            for (int tries = 0;; ++tries) {
                const Header seen = header.load(std::memory_order_acquire);
                if (!(seen.bits & Header::kLock)) [[likely]]
                    return seen;
                tries < 64 ? relax_processor() : std::this_thread::yield();
            }
        }

        bool try_replace(Header seen, Header next) {
            return header.compare_exchange_strong(seen, next, std::memory_order_acq_rel);
        }
        bool try_lock(Header seen) { return try_replace(seen, {seen.bits | Header::kLock}); }
        Header lock() {
            for (;;) {
                if (const Header seen = read_header(); try_lock(seen)) return seen;
            }
        }
        void unlock(Header next) {
            header.store({next.bits + 2 * Header::kLock}, std::memory_order_release);
        }

        Words read(int way) const {
            return {words[way][0].load(std::memory_order_acquire),
                    words[way][1].load(std::memory_order_acquire),
                    words[way][2].load(std::memory_order_acquire)};
        }

        // The way that holds the question, or -1.
        int find(Header seen, const Question& question, uint64_t hash, Cached& cached) const {
            const auto rows = std::bit_cast<std::array<uint64_t, 2>>(question.window);
            for (uint64_t ways = seen.ways_with(Header::fingerprint_of(hash)); ways;
                 ways &= ways - 1) {
                const int way = Header::first_way(ways);
                const Words held = read(way);
                if ((held[0] ^ rows[0]) | (held[1] ^ rows[1]) | (Id(held[2]) ^ question.key)) {
                    continue;
                }
                cached = Cached(held[2] >> 32);
                return way;
            }
            return -1;
        }

        void write(int way, const Entry& entry) {
            const auto rows = std::bit_cast<std::array<uint64_t, 2>>(entry.question.window);
            words[way][0].store(rows[0], std::memory_order_release);
            words[way][1].store(rows[1], std::memory_order_release);
            words[way][2].store(entry.question.key | uint64_t(entry.cached) << 32,
                                std::memory_order_release);
        }

        void write_and_unlock(Header seen, int way, const Entry& entry, uint64_t hash,
                              unsigned lives, bool fresh = true) {
            write(way, entry);
            unlock(seen.with_way(way, Header::fingerprint_of(hash), lives, fresh));
        }
    };

    Bucket& home(uint64_t hash) const { return pages_.data<Bucket>()[(hash >> 32) * size_ >> 32]; }
    void place_misplaced(size_t first, size_t last);

    Pages pages_;
    size_t size_ = 0;  // in buckets
    alignas(64) std::atomic<size_t> entries_rehashed_{0};
};

}  // namespace hashlife
