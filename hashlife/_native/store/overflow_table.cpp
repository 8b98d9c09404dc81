#include "store/overflow_table.hpp"

namespace hashlife {

// This works in place, since the budget has no room for a second table. First every entry is
// flagged as misplaced. Then each is taken out and put where it belongs, where it may turn out
// another misplaced one, to be placed in its turn.
Maintenance OverflowTable::rehash(const size_t& new_bytes, std::function<bool(Entry&)> update) {
    constexpr size_t kBucketsPerPiece = 2048;
    const size_t old_size = std::exchange(size_, std::max<size_t>(new_bytes / kBucketBytes, 1));
    entries_rehashed_ = 0;
    InPieces updating(old_size, kBucketsPerPiece, [&](size_t first, size_t last) {
        size_t count = 0;
        for (Bucket& bucket : std::span(pages_.data<Bucket>() + first, last - first)) {
            Header header = bucket.read_header();
            for (uint64_t ways = header.occupied_ways(); ways; ways &= ways - 1) {
                const int way = Header::first_way(ways);
                Entry entry = std::bit_cast<Entry>(bucket.read(way));
                const bool kept = update(entry);
                count += kept;
                bucket.write(way, entry);
                header = kept ? header.with_way(way, Header::kMisplaced, header.lives(way),
                                                header.is_fresh(way))
                              : header.with_way(way, Header::kVacant, 0);
            }
            bucket.unlock(header);
        }
        entries_rehashed_ += count;
    });
    co_yield updating;
    // From the top down: when the table grows, entries move up into buckets that are done.
    InPieces placing(old_size, kBucketsPerPiece, [&](size_t first, size_t last) {
        place_misplaced(old_size - last, old_size - first);
    });
    co_yield placing;
    pages_.resize(bytes());
}

void OverflowTable::place_misplaced(size_t first, size_t last) {
    struct Moving {
        Entry entry;
        uint64_t hash;
        unsigned lives;
        bool fresh;
    };
    const auto pick_up = [&](const Bucket& bucket, Header header, int way) {
        const Entry entry = std::bit_cast<Entry>(bucket.read(way));
        const Moving moving{entry, hash_of(entry.question), header.lives(way),
                            header.is_fresh(way)};
        expect(moving.hash);
        return moving;
    };

    // Many entries are in the air at once, so that their cache misses overlap.
    constexpr size_t kAtOnce = 32;
    Moving in_air[kAtOnce + kWays];
    size_t count = 0;
    while (last > first || count > 0) {
        while (last > first && count < kAtOnce) {
            Bucket& bucket = pages_.data<Bucket>()[--last];
            Header header = bucket.lock();
            for (uint64_t ways = header.ways_with(Header::kMisplaced); ways; ways &= ways - 1) {
                const int way = Header::first_way(ways);
                in_air[count++] = pick_up(bucket, header, way);
                header = header.with_way(way, Header::kVacant, 0);
            }
            bucket.unlock(header);
        }
        for (const Moving moving : std::span(in_air, std::exchange(count, 0))) {
            Bucket& bucket = home(moving.hash);
            Header header = bucket.lock();
            const uint64_t misplaced =
                header.ways_with(Header::kVacant) ? 0 : header.ways_with(Header::kMisplaced);
            const int way =
                misplaced ? Header::first_way(misplaced) : header.choose_victim(moving.hash);
            if (misplaced) in_air[count++] = pick_up(bucket, header, way);
            bucket.write_and_unlock(header, way, moving.entry, moving.hash, moving.lives,
                                    moving.fresh);
        }
    }
}

}  // namespace hashlife
