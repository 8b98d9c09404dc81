#include "store/result_cache.hpp"

#include <algorithm>

#include "platform/vectors.hpp"

namespace hashlife {
namespace {

constexpr auto kAcquire = std::memory_order_acquire;
constexpr auto kRelease = std::memory_order_release;
constexpr size_t kCacheBlocksPerPiece = 128;

uint64_t first_bits(size_t count) { return ~uint64_t(0) >> (64 - count); }
uint64_t pair_of(uint32_t low, uint32_t high) { return low | uint64_t(high) << 32; }
Cached cached_in(uint64_t rest) { return Cached(rest >> 32); }

void vacate(Slot& slot) {
    slot.other_row.store(0, kRelease);
    slot.rest.store(0, kRelease);
}

// The window that a slot holds, when `owner` is the given quarter of it.
Quad window_in(const Slot& slot, Id owner, int quarter) {
    const Id beside = Id(slot.rest.load(kAcquire));
    const uint64_t row = quarter % 2 ? pair_of(beside, owner) : pair_of(owner, beside);
    const uint64_t other = ~slot.other_row.load(kAcquire);
    return std::bit_cast<Quad>(quarter < 2 ? std::array{row, other} : std::array{other, row});
}

}  // namespace

// Where a window's slot is, and what the slot says if it holds that window.
struct ResultCache::Place {
    Slot* slot;
    uint64_t other_row;
    Id beside;

    bool matches(uint64_t rest) const {
        return ((slot->other_row.load(kAcquire) ^ other_row) | (Id(rest) ^ beside)) == 0;
    }
};

// No branches: which quarter is youngest can't be predicted.
[[gnu::always_inline]] inline ResultCache::Place ResultCache::place_of(const Quad& window) const {
    const auto rows = std::bit_cast<std::array<uint64_t, 2>>(window);
    const Id north = std::max(window.nw, window.ne), south = std::max(window.sw, window.se);
    const uint64_t in_south = south > north;
    const uint64_t swap = (rows[0] ^ rows[1]) & -in_south, row = rows[0] ^ swap;
    const Id youngest = std::max(north, south), west = Id(row), east = Id(row >> 32);
    return {&arena_.slots(youngest).as_quarter[2 * in_south + (east > west)], ~(rows[1] ^ swap),
            west ^ east ^ youngest};
}

// Four windows at a time, this does what `place_of` does, and then reads their slots. All the slots
// are prefetched before the first is read, so that the processor's cache misses overlap.
[[gnu::always_inline]] inline ResultCache::Unanswered ResultCache::read_slots(
    const Lookup& lookup) {
    const size_t count = lookup.windows.size();
    const Slot* const slots = arena_.slots(kEmpty).as_quarter;
    alignas(16) uint32_t places[64];
    Lanes expected[16][3];
    for (size_t i = 0; i < count; i += 4) {
        const Quad* const windows = lookup.windows.data() + i;
        Lanes nw = load_lanes(windows), ne = load_lanes(windows + 1);
        Lanes sw = load_lanes(windows + 2), se = load_lanes(windows + 3);
        transpose(nw, ne, sw, se);
        const Lanes north_east = ne > nw, south_east = se > sw;
        const Lanes north = nw ^ ((nw ^ ne) & north_east), south = sw ^ ((sw ^ se) & south_east);
        const Lanes in_south = south > north;
        const Lanes youngest = north ^ ((north ^ south) & in_south);
        const Lanes in_east = north_east ^ ((north_east ^ south_east) & in_south);
        const Lanes swap_west = (nw ^ sw) & in_south, swap_east = (ne ^ se) & in_south;
        expected[i / 4][0] = ~(sw ^ swap_west);
        expected[i / 4][1] = ~(se ^ swap_east);
        expected[i / 4][2] = nw ^ swap_west ^ ne ^ swap_east ^ youngest;
        typedef uint32_t Unsigned __attribute__((vector_size(16)));
        const Unsigned place = Unsigned(youngest) * 4 - Unsigned(in_south) * 2 - Unsigned(in_east);
        std::memcpy(places + i, &place, sizeof place);
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; ++lane) prefetch(slots + places[i + lane]);
    }
    uint64_t answered = 0, finished = 0;
    for (size_t i = 0; i < count; i += 4) {
        Lanes west = load_pair(&slots[places[i]].other_row),
              east = load_pair(&slots[places[i + 1]].other_row);
        Lanes beside = load_pair(&slots[places[i + 2]].other_row),
              cached = load_pair(&slots[places[i + 3]].other_row);
        transpose(west, east, beside, cached);
        const Lanes* const wanted = expected[i / 4];
        const Lanes same = ((west ^ wanted[0]) | (east ^ wanted[1]) | (beside ^ wanted[2])) == 0;
        const Lanes done = cached < 0;  // the result is a node, and its top bit is flipped
        const Lanes results = ~cached & same & done;
        std::memcpy(lookup.results + i, &results, sizeof results);
        answered |= bits_of(same & done) << i;
        finished |= bits_of(done) << i;
    }
    return {finished & ~answered, first_bits(count) & ~finished};
}

// Each of these windows has a slot that was vacant or claimed. Returns those that belong in the
// table after all.
[[gnu::always_inline]] inline uint64_t ResultCache::claim_slots(const Lookup& lookup,
                                                                uint64_t wanted, Missing& missing) {
    uint64_t for_table = 0;
    for_each_bit(wanted, [&](size_t i) {
        const Place place = place_of(lookup.windows[i]);
        const uint64_t bit = uint64_t(1) << i,
                       claim = pair_of(place.beside, uint32_t(lookup.claim));
        uint64_t rest = place.slot->rest.load(kAcquire);
        if (rest == 0 && place.slot->rest.compare_exchange_strong(rest, claim)) {
            place.slot->other_row.store(place.other_row, kRelease);
            missing.claimed |= bit, ++missing.claims;
        } else if (!place.matches(rest)) {
            for_table |= bit;
        } else if (rest == claim) {
            missing.waiting |= bit;
        } else if (is_result(cached_in(rest))) {
            lookup.results[i] = result_of(cached_in(rest));
        } else {
            place.slot->rest.compare_exchange_strong(rest, claim);  // from another jump
            missing.claimed |= bit, ++missing.claims;
        }
    });
    return for_table;
}

[[gnu::always_inline]] inline void ResultCache::claim_in_table(const Lookup& lookup, size_t i,
                                                               uint64_t hash, Missing& missing) {
    const Cached cached = table.find_or_claim({lookup.windows[i], lookup.key}, hash, lookup.claim);
    if (is_result(cached)) {
        lookup.results[i] = result_of(cached);
    } else if (cached == lookup.claim) {
        missing.waiting |= uint64_t(1) << i;
    } else {
        missing.claimed |= uint64_t(1) << i;
        ++missing.claims, ++missing.overflowed;
    }
}

ResultCache::Missing ResultCache::look_up(const Lookup& request) {
    const Lookup lookup = request;  // a copy, which the compiler knows that no store can change
    Missing missing;
    uint64_t hashes[64], for_table = 0;
    const auto expect_in_table = [&](size_t i) {
        table.expect(hashes[i] = hash_of(Question{lookup.windows[i], lookup.key}));
    };
    if (lookup.key == main_key_ && lookup.kind == kNodes) {
        const Unanswered unanswered = read_slots(lookup);
        for_each_bit(unanswered.for_table, expect_in_table);
        const uint64_t late = claim_slots(lookup, unanswered.unfinished, missing);
        for_each_bit(late, expect_in_table);
        for_table = unanswered.for_table | late;
    } else {
        for (size_t i = lookup.windows.size(); i-- > 0;) {
            lookup.results[i] = kEmpty;
            for_table = 2 * for_table + !lookup.windows[i].empty();
        }
        for_each_bit(for_table, expect_in_table);
    }

    const OverflowTable::Reader reader = table.reader();
    uint64_t unanswered = 0;
    for (; for_table; for_table &= for_table - 1) {
        const int i = std::countr_zero(for_table);
        const bool found =
            reader.peek({lookup.windows[i], lookup.key}, hashes[i], lookup.results[i]);
        unanswered |= for_table & -for_table & (uint64_t(found) - 1);
    }
    for_each_bit(unanswered, [&](size_t i) { claim_in_table(lookup, i, hashes[i], missing); });
    return missing;
}

ResultCache::Missing ResultCache::look_up_again(const Lookup& lookup, uint64_t wanted) {
    Missing missing;
    if (lookup.key == main_key_ && lookup.kind == kNodes)
        wanted = claim_slots(lookup, wanted, missing);
    for_each_bit(wanted, [&](size_t i) {
        claim_in_table(lookup, i, hash_of(Question{lookup.windows[i], lookup.key}), missing);
    });
    return missing;
}

bool ResultCache::has_slot(Id key, const Quad& window) const {
    return key == main_key_ && kind_of(window.nw | window.ne | window.sw | window.se) == kNodes;
}

// False if the slot belongs to another window.
[[gnu::always_inline]] inline bool ResultCache::put_in_slot(const Quad& window, Cached result) {
    const Place place = place_of(window);
    uint64_t rest = place.slot->rest.load(kAcquire);
    if (rest == 0) [[unlikely]] {
        if (!place.slot->rest.compare_exchange_strong(rest, pair_of(place.beside, kLastClaim))) {
            return false;
        }
        place.slot->other_row.store(place.other_row, kRelease);
    } else if (!place.matches(rest)) {
        return false;
    }
    place.slot->rest.store(pair_of(place.beside, uint32_t(result)), kRelease);
    return true;
}

void ResultCache::publish(Id key, std::span<const Quad> windows, const Id* results, unsigned cost) {
    const bool slotted = has_slot(key, windows.front());
    const unsigned lives = std::min(cost / 2, OverflowTable::kMaxLives);
    for (const Quad& window : windows) {
        const Cached result = cached_result(*results++);
        if (!slotted || !put_in_slot(window, result)) table.put({{window, key}, result}, lives);
    }
}

// ---- Maintenance

Maintenance ResultCache::change_main_rule(Id key) {
    const size_t table_bytes = table.bytes();
    Maintenance filling = table.rehash(table_bytes, [this](OverflowTable::Entry& entry) {
        const auto& [window, key] = entry.question;
        return is_result(entry.cached) &&
               !(has_slot(key, window) && put_in_slot(window, entry.cached));
    });
    const Pool& pool = arena_.pool(kNodes);
    if (main_key_ != kEmpty) {
        InPieces emptying(pool.end(), kCacheBlocksPerPiece, [&](size_t first, size_t last) {
            pool.for_each(first, last, [&](Id node) { forget(node); });
        });
        co_yield emptying;
    }
    main_key_ = key;
    // The empty window and the empty node are cached for good, so lookups need no special case.
    put_in_slot({}, cached_result(kEmpty));
    arena_.node(kEmpty).result = cached_result(kEmpty);
    co_await filling;
}

void ResultCache::forget(Id node) {
    arena_.node(node).result.store(Cached::nothing, kRelease);
    for (Slot& slot : arena_.slots(node).as_quarter) {
        if (slot.rest.load(kAcquire) != 0) vacate(slot);  // leaves untouched pages untouched
    }
}

void ResultCache::renumber(Id node) {
    const auto renumbered = [&](Id id) { return arena_.note(id).load(kAcquire); };
    const auto renumbered_result = [&](Cached cached) {
        return is_result(cached) ? renumbered(result_of(cached)) : kDropped;
    };
    std::atomic<Cached>& own = arena_.node(node).result;
    const Id own_result = renumbered_result(own.load(kAcquire));
    own.store(own_result == kDropped ? Cached::nothing : cached_result(own_result), kRelease);
    for (Slot& slot : arena_.slots(node).as_quarter) {
        const uint64_t rest = slot.rest.load(kAcquire), row = ~slot.other_row.load(kAcquire);
        if (rest == 0) continue;
        const Id west = renumbered(Id(row)), east = renumbered(Id(row >> 32));
        const Id beside = renumbered(Id(rest)), result = renumbered_result(cached_in(rest));
        const bool kept =
            (west != kDropped) & (east != kDropped) & (beside != kDropped) & (result != kDropped);
        slot.other_row.store(kept ? ~pair_of(west, east) : 0, kRelease);
        slot.rest.store(kept ? pair_of(beside, uint32_t(cached_result(result))) : 0, kRelease);
    }
}

Maintenance ResultCache::renumber_table(const size_t& table_bytes) {
    return move_stray_slots(table.rehash(table_bytes, [this](OverflowTable::Entry& entry) {
        if (!is_result(entry.cached)) return false;
        auto& [window, key] = entry.question;
        Id result = result_of(entry.cached);
        bool kept = true;
        for (Id* id : {&window.nw, &window.ne, &window.sw, &window.se, &key, &result}) {
            *id = arena_.note(*id).load(kAcquire);
            kept &= *id != kDropped;
        }
        entry.cached = cached_result(result);
        // Its slot may have fallen vacant, and then no lookup would come as far as the table.
        return kept && !(has_slot(key, window) && put_in_slot(window, entry.cached));
    }));
}

// A node that slid down past a pinned one is no longer the youngest of the windows that they share.
// Those results move to their right slots, or else to the table.
Maintenance ResultCache::move_stray_slots(Maintenance first) {
    co_await first;
    const Pool& pool = arena_.pool(kNodes);
    InPieces moving(pool.end(), kCacheBlocksPerPiece, [&](size_t first, size_t last) {
        pool.for_each(first, last, [&](Id node) {
            for (int quarter = 0; quarter < 4; ++quarter) {
                Slot& slot = arena_.slots(node).as_quarter[quarter];
                const Cached cached = cached_in(slot.rest.load(kAcquire));
                if (!is_result(cached)) continue;
                const Quad window = window_in(slot, node, quarter);
                if (place_of(window).slot == &slot) continue;
                if (!put_in_slot(window, cached)) table.put({{window, main_key_}, cached}, 1);
                vacate(slot);
            }
        });
    });
    co_yield moving;
}

Maintenance ResultCache::resize_table(const size_t& table_bytes) {
    return table.rehash(table_bytes, [](OverflowTable::Entry&) { return true; });
}

}  // namespace hashlife
