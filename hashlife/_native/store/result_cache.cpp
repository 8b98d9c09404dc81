#include "store/result_cache.hpp"

#include <algorithm>

#include "platform/vectors.hpp"

namespace hashlife {
namespace {

constexpr auto kAcquire = std::memory_order_acquire;
constexpr auto kRelease = std::memory_order_release;
constexpr size_t kCacheBlocksPerPiece = 128;

// A reserved id whose slots are always taken. It stands in for the nodes that have none.
constexpr Id kNoSlots = 1;

uint64_t first_bits(size_t count) { return ~uint64_t(0) >> (64 - count); }
uint64_t pair_of(uint32_t low, uint32_t high) { return low | uint64_t(high) << 32; }
Cached cached_in(uint64_t rest) { return Cached(rest >> 32); }

// A result that took 32 windows to make gets one life, and one more for each factor of four. More
// lives than that helped gotts-dots.mc in little memory, but hurt hexadecimal.mc as much.
unsigned lives_for(unsigned cost) {
    return cost < 5 ? 0 : std::min((cost - 3) / 2, OverflowTable::kMaxLives);
}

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
    const Id owner = youngest >= first_with_slots_ ? youngest : std::min(youngest, kNoSlots);
    return {&arena_.slots(owner).as_quarter[2 * in_south + (east > west)], ~(rows[1] ^ swap),
            west ^ east ^ youngest};
}

// Four windows at a time, this does what `place_of` does, and then reads their slots. All the slots
// are prefetched before the first is read, so that the processor's cache misses overlap.
[[gnu::always_inline]] inline ResultCache::Unanswered ResultCache::read_slots(
    const Lookup& lookup) {
    const size_t count = lookup.windows.size();
    const Slot* const slots = arena_.slots(kEmpty).as_quarter;
    const auto first_with_slots = int32_t(first_with_slots_);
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
        const Lanes old = youngest < first_with_slots;
        const Lanes owner = (youngest & ~old) | (old & (youngest > 0) & int32_t(kNoSlots));
        typedef uint32_t Unsigned __attribute__((vector_size(16)));
        const Unsigned place = Unsigned(owner) * 4 - Unsigned(in_south) * 2 - Unsigned(in_east);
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
    const unsigned lives = lives_for(cost);
    for (const Quad& window : windows) {
        const Cached result = cached_result(*results++);
        // A slot can't say what its result cost, so a costly one goes in the table as well.
        if (!slotted || !put_in_slot(window, result) || lives > 1)
            table.put({{window, key}, result}, lives, true);
    }
}

ResultCache::ResultCache(Arena& arena, size_t max_table_bytes)
    : table(max_table_bytes), arena_(arena) {
    // The empty window and the empty node are cached for good, so lookups need no special case.
    put_in_slot({}, cached_result(kEmpty));
    arena.node(kEmpty).result = cached_result(kEmpty);
    for (Slot& slot : arena.slots(kNoSlots).as_quarter) {
        slot.rest = pair_of(kEmpty, uint32_t(cached_result(kEmpty)));
    }
}

// ---- Maintenance

int ResultCache::slot_entries(Id node, OverflowTable::Entry* entries) const {
    int count = 0;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Slot& slot = arena_.slots(node).as_quarter[quarter];
        const Cached cached = cached_in(slot.rest.load(kAcquire));
        if (cached != Cached::nothing)
            entries[count++] = {{window_in(slot, node, quarter), main_key_}, cached};
    }
    return count;
}

// Moves the results in the slots of some blocks to the table, if `update` says to keep them.
template <class Update>
void ResultCache::empty_slots(size_t first_block, size_t last_block, Update update) {
    for (size_t block = std::max<size_t>(first_block, first_block_with_slots()); block < last_block;
         ++block) {
        OverflowTable::Entry entries[4 * kBlockSize];
        size_t count = 0;
        arena_.pool(kNodes).for_each(block, block + 1, [&](Id node) {
            const int found = slot_entries(node, entries + count);
            if (found == 0) return;  // leaves untouched pages untouched
            for (Slot& slot : arena_.slots(node).as_quarter) vacate(slot);
            for (OverflowTable::Entry& entry : std::span(entries + count, found)) {
                if (!update(entry)) continue;
                table.expect(hash_of(entry.question));
                entries[count++] = entry;
            }
        });
        for (size_t i = 0; i < count; ++i) table.put(entries[i], 0, false);
        entries_kept_ += count;
    }
}

Maintenance ResultCache::change_main_rule(Id key) {
    // The table's claims would never be answered there, once their rule's results go in nodes.
    const size_t table_bytes = table.bytes();
    Maintenance dropping_claims = table.rehash(
        table_bytes, [](OverflowTable::Entry& entry) { return is_result(entry.cached); });
    if (lean_) co_await dropping_claims;
    const Pool& pool = arena_.pool(kNodes);
    InPieces emptying(pool.end(), kCacheBlocksPerPiece, [&](size_t first, size_t last) {
        empty_slots(first, last,
                    [](OverflowTable::Entry& entry) { return is_result(entry.cached); });
        pool.for_each(first, last,
                      [&](Id node) { arena_.node(node).result.store(Cached::nothing, kRelease); });
    });
    if (main_key_ != kEmpty) co_yield emptying;
    main_key_ = key;
    // The new rule's results are in the table, where a lookup goes only if it finds no vacant slot.
    give_slots_from(pool.end());
}

Maintenance ResultCache::renumber(const size_t& table_bytes) {
    const auto update = [this](OverflowTable::Entry& entry) {
        if (!is_result(entry.cached) || is_in_nodes(entry.question.key)) return false;
        auto& [window, key] = entry.question;
        Id result = result_of(entry.cached);
        bool kept = true;
        for (Id* id : {&window.nw, &window.ne, &window.sw, &window.se, &key, &result}) {
            *id = arena_.note(*id).load(kAcquire);
            kept &= *id != kDropped;
        }
        entry.cached = cached_result(result);
        return kept;
    };
    // This part is made now, since nothing may be allocated later.
    return [](ResultCache& cache, Maintenance rehashing, auto update) -> Maintenance {
        co_await rehashing;
        cache.entries_kept_ = cache.table.entries_rehashed();
        InPieces emptying(
            cache.arena_.pool(kNodes).end(), kCacheBlocksPerPiece,
            [&](size_t first, size_t last) { cache.empty_slots(first, last, update); });
        co_yield emptying;
    }(*this, table.rehash(table_bytes, update), update);
}

void ResultCache::give_slots_from(size_t block) {
    if (lean_) block = arena_.pool(kNodes).max_blocks;
    first_with_slots_ = Id(block * kBlockSize);
    arena_.pool(kNodes).set_first_full_block(block);
}

}  // namespace hashlife
