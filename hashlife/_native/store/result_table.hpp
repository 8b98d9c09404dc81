// The hash table of cached results. It is lossy: a new entry pushes out the one in its bucket that
// is worth least, by its Usage.
//
// A bucket is one cache line, of four entries. An entry is read and written in one atomic step, and
// depends on nothing outside itself. So threads need no lock, and the worst that a race can do is
// to lose an entry or store it twice.
//
// A window and its result are five ids, which would take 20 bytes, and yet an entry has only 16.
// The bucket's index is a hash of three quarters plus the number of the fourth, nw, without its low
// four bits. Given the index and the other three, nw can be worked out, so only those four bits are
// stored. This needs ids that are small compared with the table: see `id_limit`. An entry's two
// words are:
//
//     | se: 28 | kind: 1 | keyed: 1 | occupied: 1 | layout: 1 | sw: 28 | the low bits of nw: 4 |
//     | ne: 28 | usage: 6 | the result's number, or a claim: 30 |
#pragma once

#include "platform/atomic_pair.hpp"
#include "platform/pages.hpp"
#include "platform/vectors.hpp"
#include "store/arena.hpp"
#include "store/safepoints.hpp"
#include "store/usage.hpp"

namespace hashlife {

// What all the questions of a batch have in common.
struct Form {
    bool keyed;           // whether they come from `keyed_question`, or are windows
    Kind kind;            // of their results, and of a window's quarters
    uint16_t height = 0;  // how many levels they are above the base case
};

class ResultTable {
    static constexpr int kWays = 4, kIdBits = 28, kLowBits = 32 - kIdBits;
    static constexpr Id kIdMask = (1 << kIdBits) - 1, kLowMask = (1 << kLowBits) - 1;

    struct alignas(64) Bucket {
        AtomicPair ways[kWays];
    };

public:
    // The question for a node and a key. It leaves nw empty and spreads the two ids over the other
    // three fields, so it fits in a table of any size, however large the ids are.
    static Quad keyed_question(Id node, Id key) {
        return {kEmpty, node >> kIdBits << kLowBits | key >> kIdBits, node & kIdMask,
                key & kIdMask};
    }

    // Where a question belongs, and how an entry for it begins.
    struct Place {
        Bucket* bucket;
        uint64_t low;
        uint32_t ne;  // shifted up, as it is in the top half of `high`
    };

    // A copy of what a lookup needs to know of the table, which a loop over a batch can keep in
    // registers.
    class Cursor {
    public:
        // For one question, or for four in the lanes of vectors.
        template <class Word>
        [[gnu::always_inline]] Word bucket_of(Word nw, Word ne, Word sw, Word se) const {
            const Word offset =
                offset_of(ne << kLowBits, sw << kLowBits | (nw & kLowMask), se << kLowBits, size_);
            return wrapped(offset + ((nw & kIdMask) >> kLowBits), size_);
        }

        void expect(uint32_t bucket) const { prefetch(buckets_ + bucket); }

        [[gnu::always_inline]] Place place_of(const Quad& question, uint32_t bucket) const {
            const uint64_t south = std::bit_cast<std::array<uint64_t, 2>>(question)[1];
            return {buckets_ + bucket, south << kLowBits | (question.nw & kLowMask) | flags_,
                    question.ne << kLowBits};
        }

        [[gnu::always_inline]] Place place_of(const Quad& question) const {
            return place_of(question,
                            bucket_of(question.nw, question.ne, question.sw, question.se));
        }

        // Handles the common case with no branch: a result that has already been used in this tick,
        // so that its usage needs no update. If this returns false, `result` means nothing, and the
        // caller should go on to `find_or_claim`.
        [[gnu::always_inline]] bool peek(const Place& place, Id& result) const {
            const AtomicPair *const ways = place.bucket->ways, *way = ways;
#pragma GCC unroll 3
            for (int other = 1; other < kWays; ++other) {
                const AtomicPair* const candidate = opaque(ways + other);
                way = opaque(ways[other].low() == place.low ? candidate : way);
            }
            const auto [low, high] = way->load();
            result = number_in(high);
            return ((low ^ place.low) | (high >> 32 ^ (place.ne | now_))) == 0;
        }

        // Returns what is cached for the question. If that is nothing, or another jump's claim, it
        // puts `claim` there and returns nothing.
        [[gnu::always_inline]] Cached find_or_claim(const Place& place, Cached claim) const {
            AtomicPair* const ways = place.bucket->ways;
            for (unsigned likely = likely_ways(place); likely; likely &= likely - 1) {
                AtomicPair& way = ways[std::countr_zero(likely)];
                const AtomicPair::Value held = way.load();
                if (!matches(held, place)) continue;
                const Usage usage = usage_in(held.high);
                const Id number = number_in(held.high);
                if (usage.is_result()) {
                    if (usage.last_used() != now_)
                        write(way, place, usage.used_at(now_, max_uses_), number);
                    return cached_result(number);
                }
                if (Cached(number) == claim || claim == Cached::nothing) return claim;
                write(way, place, {Usage::kClaimed}, Id(claim));
                return Cached::nothing;
            }
            if (claim != Cached::nothing)
                write(victim_in(*place.bucket), place, {Usage::kClaimed}, Id(claim));
            return Cached::nothing;
        }

        // Stores a result. Two threads may have claimed the question at once, in two entries of the
        // bucket. This overwrites both, or a thread could wait for ever on the claim that was left.
        [[gnu::always_inline]] void put(const Place& place, Id result) const {
            const Usage fresh = Usage::at(now_, first_uses_);
            bool written = false;
            for (unsigned likely = likely_ways(place); likely; likely &= likely - 1) {
                AtomicPair& way = place.bucket->ways[std::countr_zero(likely)];
                if (!matches({place.low, way.high()}, place)) continue;
                write(way, place, fresh, number_in(result));
                written = true;
            }
            if (!written) write(victim_in(*place.bucket), place, fresh, number_in(result));
        }

    private:
        friend ResultTable;

        static unsigned likely_ways(const Place& place) {
            const AtomicPair* const ways = place.bucket->ways;
            return (ways[0].low() == place.low) + (ways[1].low() == place.low) * 2 +
                   (ways[2].low() == place.low) * 4 + (ways[3].low() == place.low) * 8;
        }

        static bool matches(AtomicPair::Value held, const Place& place) {
            return held.low == place.low && (held.high >> 32 ^ place.ne) <= kLowMask;
        }

        static AtomicPair::Value entry_for(const Place& place, Usage usage, Id number) {
            return {place.low, uint64_t(place.ne) << 32 | uint64_t(usage.bits) << 30 | number};
        }

        [[gnu::always_inline]] static void write(AtomicPair& way, const Place& place, Usage usage,
                                                 Id number) {
            way.store(entry_for(place, usage, number));
        }

        [[gnu::always_inline]] AtomicPair& victim_in(Bucket& bucket) const {
            const auto rank = [&](unsigned way) {
                return kRanksAtTick[now_][usage_in(bucket.ways[way].high()).bits] * kWays + way;
            };
            const auto worse = [](unsigned a, unsigned b) { return opaque(a > b ? a : b); };
            return bucket.ways[worse(worse(rank(0), rank(1)), worse(rank(2), rank(3))) % kWays];
        }

        Bucket* buckets_;
        uint32_t size_;
        uint64_t flags_;
        Tick now_;
        unsigned first_uses_, max_uses_;
    };

    explicit ResultTable(size_t max_bytes);

    size_t buckets() const { return size_; }
    size_t bytes() const { return size_ * sizeof(Bucket); }
    size_t max_bytes() const { return pages_.reserved(); }

    // A window can be looked up directly only if the numbers of its quarters are below this.
    size_t id_limit() const { return std::min(size_ << kLowBits, size_t(1) << kIdBits); }
    // The size of a table whose `id_limit` is at least this, or else as high as can be.
    static size_t bytes_for_ids(size_t ids) {
        return ((std::min<size_t>(ids, kIdMask) >> kLowBits) + 1) * sizeof(Bucket);
    }

    [[gnu::always_inline]] Cursor cursor(Form form) const {
        Cursor cursor;
        cursor.buckets_ = pages_.data<Bucket>();
        cursor.size_ = uint32_t(size_);
        cursor.now_ = now();
        cursor.first_uses_ = 0, cursor.max_uses_ = Usage::kMaxUses;
        if (ranks_by_height())
            cursor.first_uses_ = cursor.max_uses_ =
                std::min<unsigned>(form.height, Usage::kMaxUses);
        cursor.flags_ = layout_ | kOccupiedBit | form.keyed * kKeyedBit | form.kind * kLeavesBit;
        return cursor;
    }

    // Normally the results that are used most are kept longest. But the most used are the smallest,
    // and where there are very many of those, their leaves crowd out all the larger results, which
    // then have to be computed again and again. For such a jump, the height of a result takes the
    // place of its uses. In half its memory, hex-3digit-7seg.mc then computes 2.4 million results
    // rather than 30 million. Patterns with few base cases take up to twice as long that way.
    bool ranks_by_height() const { return ranks_by_height_.load(std::memory_order_relaxed); }
    void rank_by_height(bool on) {
        if (on != ranks_by_height()) ranks_by_height_ = on;
    }

    Tick now() const { return now_.load(std::memory_order_relaxed); }
    // Counts new entries, which moves the clock on.
    void count_entries(size_t entries);
    void next_tick();

    // ---- Maintenance

    // The squares that a cached result needs: those of its question, and itself.
    using Squares = std::array<Id, 5>;
    static constexpr size_t kBucketsAtOnce = 32, kMostListed = kBucketsAtOnce * kWays;

    // Lists the results in up to kBucketsAtOnce buckets, if the bit for their usage is set in
    // `usages`. Returns how many they are.
    size_t list(size_t first, size_t last, uint64_t usages, Squares (&listed)[kMostListed]) const;
    // About how many entries there are of each usage.
    std::array<double, Usage::kValues> count_usages() const;

    // Drops all but the results of keyed questions.
    Maintenance keep_only_keyed();

    // Gets the memory for a table of this size. A refusal changes nothing.
    void make_room(size_t bytes) { pages_.resize(std::max(bytes, pages_.size())); }

    // Drops all claims, and moves the results to their places in a table of `new_bytes`, for which
    // `make_room` must have got the memory. `new_bytes` is a reference because the collector makes
    // this coroutine before it knows the size; it is read when the coroutine starts. From then on
    // nothing can fail. A result that finds its bucket full of better ones is dropped. If
    // `renumbered` is given, its notes hold each square's new id, or kDropped.
    Maintenance rehash(const size_t& new_bytes, const Arena* renumbered = nullptr);
    size_t entries_rehashed() const { return entries_rehashed_; }

private:
    // Each rehash flips the table's layout bit. An entry that still has the old one has not been
    // moved yet.
    static constexpr uint64_t kLayoutBit = uint64_t(1) << 32, kOccupiedBit = uint64_t(1) << 33,
                              kKeyedBit = uint64_t(1) << 34, kLeavesBit = uint64_t(1) << 35;

    static Usage usage_in(uint64_t high) { return {unsigned(high >> 30) % Usage::kValues}; }
    static Form form_of(AtomicPair::Value held) {
        return {bool(held.low & kKeyedBit), Kind(bool(held.low & kLeavesBit))};
    }
    static Id number_in(uint64_t high) { return Id(high) % (1 << 30); }

    // The hash is scaled to the size rather than taken modulo it. So when the table grows, its
    // entries stay in about the same order, and moving them causes few cache misses. The low 28
    // bits of the factors come from the golden ratio and the square roots of 2 and 3.
    template <class Word>
    [[gnu::always_inline]] static Word offset_of(Word ne, Word sw, Word se, uint32_t size) {
        return multiply_high(sw * 0x99e3779b + ne * 0x6a09e67 + se * 0xbb67ae9, size);
    }

    template <class Word>
    [[gnu::always_inline]] static Word wrapped(Word index, uint32_t size) {
        return index < index - size ? index : index - size;
    }

    static uint32_t offset_of(AtomicPair::Value held, uint32_t size) {
        return offset_of(Id(held.high >> 32) & ~kLowMask, Id(held.low),
                         Id(held.low >> 32) & ~kLowMask, size);
    }

    // The bits of nw that the entry leaves out.
    static uint32_t implied_by(AtomicPair::Value held, size_t bucket, size_t size) {
        return wrapped(uint32_t(bucket + size) - offset_of(held, uint32_t(size)), uint32_t(size));
    }

    struct Moving;
    static Squares numbers_in(const Moving& entry);
    size_t renumber(std::span<Moving> entries, const Arena& arena) const;
    void move_entries(size_t first, size_t last, size_t old_size, const Arena* renumbered);

    Pages pages_;
    size_t size_ = 1024;  // in buckets
    uint64_t layout_ = 0;
    std::atomic<Tick> now_{1};
    std::atomic<bool> ranks_by_height_{false};
    alignas(64) std::atomic<size_t> entries_in_tick_{0}, entries_rehashed_{0};
};

}  // namespace hashlife
