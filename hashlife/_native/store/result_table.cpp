#include "store/result_table.hpp"

#include "platform/processor.hpp"

namespace hashlife {
namespace {

constexpr size_t kTicksPerFill = 4;  // both 2 and 8 recomputed a little more
constexpr size_t kBucketsPerPiece = 4096, kSampledBuckets = 2048;
// Many entries move at once, so that their cache misses overlap.
constexpr size_t kMostInAir = 128;

}  // namespace

ResultTable::ResultTable(size_t max_bytes) : pages_(max_bytes, Pages::kDense) {
    make_room(bytes());
}

void ResultTable::count_entries(size_t entries) {
    const size_t per_tick = size_ * kWays / kTicksPerFill;
    const size_t before = entries_in_tick_.fetch_add(entries);
    if (before < per_tick && before + entries >= per_tick) next_tick();
}

void ResultTable::next_tick() {
    now_ = now() % kTicks + 1;
    entries_in_tick_ = 0;
}

// ---- Maintenance

// An entry that has been taken out of its bucket.
struct ResultTable::Moving {
    AtomicPair::Value held;
    uint32_t implied;
};

// For a window, the numbers of its four quarters. For a keyed question, the ids of its node and its
// key, and two zeros. In both cases the fifth item is the number of the result.
[[gnu::always_inline]] inline ResultTable::Squares ResultTable::numbers_in(const Moving& entry) {
    const auto [low, high] = entry.held;
    const Id ne = Id(high >> 36), sw = Id(low) >> kLowBits, se = Id(low >> 36);
    if (low & kKeyedBit)
        return {ne >> kLowBits << kIdBits | sw, ne << kIdBits | se, 0, 0, number_in(high)};
    return {entry.implied << kLowBits | Id(low & kLowMask), ne, sw, se, number_in(high)};
}

size_t ResultTable::list(size_t first, size_t last, uint64_t usages,
                         Squares (&listed)[kMostListed]) const {
    const AtomicPair* const ways = pages_.data<Bucket>()[first].ways;
    uint8_t chosen[kMostListed];
    size_t count = 0;
    for (size_t way = 0; way < (last - first) * kWays; ++way) {
        chosen[count] = uint8_t(way);
        count += usages >> usage_in(ways[way].high()).bits & 1;
    }
    for (size_t i = 0; i < count; ++i) {
        const AtomicPair::Value held = ways[chosen[i]].load();
        const Form form = form_of(held);
        const auto [nw, ne, sw, se, result] =
            numbers_in({held, implied_by(held, first + chosen[i] / kWays, size_)});
        const Id kind = id_of(form.kind, 0), of_question = form.keyed ? 0 : kind;
        listed[i] = {nw | of_question, ne | of_question, sw | of_question, se | of_question,
                     result | kind};
    }
    return count;
}

std::array<double, Usage::kValues> ResultTable::count_usages() const {
    const size_t sampled = std::min(size_, kSampledBuckets);
    std::array<double, Usage::kValues> counts{};
    for (const Bucket& bucket : std::span(pages_.data<Bucket>(), sampled)) {
        for (const AtomicPair& way : bucket.ways)
            counts[usage_in(way.high()).bits] += double(size_) / double(sampled);
    }
    return counts;
}

Maintenance ResultTable::keep_only_keyed() {
    InPieces dropping(size_, kBucketsPerPiece, [&](size_t first, size_t last) {
        for (Bucket& bucket : std::span(pages_.data<Bucket>() + first, last - first)) {
            for (AtomicPair& way : bucket.ways) {
                const bool stays = way.low() & kKeyedBit && usage_in(way.high()).is_result();
                if (way.low() && !stays) way.store({});
            }
        }
    });
    co_yield dropping;
}

// This works in place, since the budget has no room for a second table. Each entry is taken out and
// put where it now belongs. It may displace an entry that has not been moved yet, which is then
// moved in its turn.
Maintenance ResultTable::rehash(const size_t& new_bytes, const Arena* renumbered) {
    const size_t old_size = std::exchange(size_, std::max<size_t>(new_bytes / sizeof(Bucket), 1));
    layout_ ^= kLayoutBit;
    entries_rehashed_ = 0;
    if (entries_in_tick_ >= size_ * kWays / kTicksPerFill) next_tick();
    // From the top down: when the table grows, entries move up into buckets that are done.
    InPieces moving(old_size, kBucketsPerPiece, [&](size_t first, size_t last) {
        move_entries(old_size - last, old_size - first, old_size, renumbered);
    });
    co_yield moving;
    pages_.resize(bytes());
}

// Gives the entries their squares' new ids. Those whose squares all survive go to the front, and
// their number is returned.
size_t ResultTable::renumber(std::span<Moving> entries, const Arena& arena) const {
    const std::atomic<Id>* const notes[] = {arena.pool(kNodes).notes, arena.pool(kLeaves).notes};
    Moving* end = entries.data();
    for (const Moving entry : entries) {
        const Form form = form_of(entry.held);
        auto [nw, ne, sw, se, result] = numbers_in(entry);
        bool survives = true;
        const auto renew = [&](Kind kind, Id number) {
            const Id id = notes[kind][number].load(std::memory_order_relaxed);
            survives &= id != kDropped;
            return id;
        };
        const Quad question =
            form.keyed ? keyed_question(renew(kNodes, nw), renew(kind_of(ne), Id(number_of(ne))))
                       : Quad{renew(form.kind, nw), renew(form.kind, ne), renew(form.kind, sw),
                              renew(form.kind, se)};
        result = number_in(renew(form.kind, result));
        *end = {Cursor::entry_for(cursor(form).place_of(question, 0), usage_in(entry.held.high),
                                  result),
                (question.nw & kIdMask) >> kLowBits};
        end += survives;
    }
    return size_t(end - entries.data());
}

void ResultTable::move_entries(size_t first, size_t last, size_t old_size,
                               const Arena* renumbered) {
    Bucket* const buckets = pages_.data<Bucket>();
    const Ranks& ranks = kRanksAtTick[now()];
    const uint64_t unmoved_bits = kOccupiedBit | (layout_ ^ kLayoutBit);
    const auto is_unmoved = [=](uint64_t low) {
        return (low & (kOccupiedBit | kLayoutBit)) == unmoved_bits;
    };

    const auto size = uint32_t(size_);
    const uint64_t layout = layout_;
    Moving in_air[kMostInAir];
    size_t count = 0, moved = 0;
    const auto pick_up = [&](AtomicPair::Value held, size_t bucket) {
        in_air[count] = {held, implied_by(held, bucket, old_size)};
        count += int(is_unmoved(held.low)) & usage_in(held.high).is_result();
    };
    while (last > first || count > 0) {
        for (; last > first && count + kWays <= kMostInAir; --last) {
            for (AtomicPair& way : buckets[last - 1].ways) {
                const AtomicPair::Value held = way.load();
                pick_up(held, last - 1);
                const uint64_t stays = uint64_t(is_unmoved(held.low)) - 1;
                way.store({held.low & stays, held.high & stays});
            }
        }
        if (renumbered) count = renumber({in_air, count}, *renumbered);

        uint32_t homes[kMostInAir];
        for (size_t i = 0; i < count; ++i) {
            homes[i] = wrapped(offset_of(in_air[i].held, size) + in_air[i].implied, size);
            prefetch(buckets + homes[i]);
        }
        for (size_t i = 0, landing = std::exchange(count, 0); i < landing; ++i) {
            const auto [held, implied] = in_air[i];
            if (implied >= size) continue;  // its ids are too large for a table that has shrunk
            // A vacant way comes first, then one whose entry has still to move, then the worst.
            AtomicPair* const ways = buckets[homes[i]].ways;
            unsigned vacant = 0;
#pragma GCC unroll 4
            for (unsigned way = kWays; way-- > 0;) vacant = 2 * vacant + (ways[way].low() == 0);
            AtomicPair* way = ways + std::countr_zero(vacant | 1 << kWays);
            if (!vacant) {
                const auto rank = [&](const AtomicPair& other) {
                    return is_unmoved(other.low()) ? UINT16_MAX
                                                   : ranks[usage_in(other.high()).bits];
                };
                way = std::max_element(ways, way,
                                       [&](auto& a, auto& b) { return rank(a) < rank(b); });
                if (rank(*way) < ranks[usage_in(held.high).bits]) continue;
                pick_up(way->load(), homes[i]);
            }
            way->store({(held.low & ~kLayoutBit) | layout, held.high});
            ++moved;
        }
    }
    entries_rehashed_ += moved;
}

}  // namespace hashlife
