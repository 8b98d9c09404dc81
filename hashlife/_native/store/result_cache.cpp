#include "store/result_cache.hpp"

#include <algorithm>

#include "platform/processor.hpp"

namespace hashlife {
namespace {

// How many buckets are asked for before the first is read.
constexpr size_t kLookAhead = 48;

// For each set of the four lanes of a vector, this lists the lanes that are not in the set: their
// numbers, in 16 bits each, and how many they are.
struct LaneList {
    uint64_t lanes, count;
};
constexpr auto kOtherLanes = [] {
    std::array<LaneList, 16> lists{};
    for (unsigned set = 0; set < lists.size(); ++set) {
        for (uint64_t lane = 0; lane < 4; ++lane) {
            if (!(set >> lane & 1)) lists[set].lanes |= lane << 16 * lists[set].count++;
        }
    }
    return lists;
}();

// Returns whether it claimed the question.
[[gnu::always_inline]] inline bool find_or_claim(const ResultTable::Cursor& cursor,
                                                 const ResultTable::Place& place, size_t i,
                                                 Cached claim, Id* results,
                                                 ResultCache::Missing& missing) {
    const Cached cached = cursor.find_or_claim(place, claim);
    results[i] = is_result(cached) ? result_of(cached) : kEmpty;
    if (cached == Cached::nothing) return missing.claimed.add(i), true;
    if (cached == claim) missing.waiting.add(i);
    return false;
}

[[gnu::always_inline]] inline size_t look_up_in(const ResultTable::Cursor cursor,
                                                std::span<const Quad> questions, Cached claim,
                                                Id* results, ResultCache::Missing& missing) {
    const size_t count = questions.size();
    const Quad* const quads = questions.data();

    // Find the buckets of four questions at a time, and list the questions that are not empty.
    uint32_t buckets[kMaxBatch];
    uint16_t listed[kMaxBatch], *end = listed;
    const auto list_four = [&](size_t first, size_t second, size_t third, size_t fourth,
                               unsigned absent) {
        Lanes nw = load_lanes(quads + first), ne = load_lanes(quads + second);
        Lanes sw = load_lanes(quads + third), se = load_lanes(quads + fourth);
        transpose(nw, ne, sw, se);
        const Lanes found = cursor.bucket_of(nw, ne, sw, se);
        std::memcpy(buckets + first, &found, sizeof found);
        const LaneList& others = kOtherLanes[zero_lanes(nw | ne | sw | se) | absent];
        const uint64_t indices = others.lanes + first * 0x0001'0001'0001'0001;
        std::memcpy(end, &indices, sizeof indices);
        end += others.count;
    };
    size_t next = 0;
    for (; next + 4 <= count; next += 4) list_four(next, next + 1, next + 2, next + 3, 0);
    if (next < count)
        list_four(next, std::min(next + 1, count - 1), count - 1, next, 15 & 15 << (count - next));
    std::fill_n(results, count, kEmpty);

    // Read the easy hits, while the buckets of later questions are on their way from memory.
    const uint16_t* ahead = listed;
    for (; ahead < std::min(end, listed + kLookAhead); ++ahead) cursor.expect(buckets[*ahead]);
    uint16_t* unanswered = listed;
    const auto peek = [&](size_t i) {
        *unanswered = uint16_t(i);
        unanswered += !cursor.peek(cursor.place_of(quads[i], buckets[i]), results[i]);
    };
    const uint16_t* index = listed;
    for (; ahead < end; ++ahead, ++index) cursor.expect(buckets[*ahead]), peek(*index);
    for (; index < end; ++index) peek(*index);

    // The questions that are left are new, or claimed, or have a result whose usage must be
    // updated.
    missing.clear(count);
    size_t claims = 0;
    for (const size_t i : std::span(listed, unanswered)) {
        claims += find_or_claim(cursor, cursor.place_of(quads[i], buckets[i]), i, claim, results,
                                missing);
    }
    return claims;
}

// The table holds only a result's number, so this sets the bit of its id that says it is a leaf.
void give_kind(Id* leaves, size_t count) {
    for (Id& leaf : std::span(leaves, count)) leaf |= id_of(Kind(leaf != kEmpty), 0);
}

}  // namespace

ResultCache::ResultCache(Arena& arena, size_t max_table_bytes)
    : table(max_table_bytes), arena_(arena) {
    arena.node(kEmpty).result = cached_result(kEmpty);
}

size_t ResultCache::look_up(Form form, std::span<const Quad> questions, Cached claim, Id* results,
                            Missing& missing) {
    const size_t claims = with_avx2_if_there(
        [&] { return look_up_in(table.cursor(form), questions, claim, results, missing); });
    if (form.kind == kLeaves) give_kind(results, questions.size());
    return claims;
}

size_t ResultCache::look_up_again(Form form, std::span<const Quad> questions, Cached claim,
                                  Id* results, Missing& missing) {
    const ResultTable::Cursor cursor = table.cursor(form);
    const Subset wanted = missing.waiting;
    missing.clear(questions.size());
    size_t claims = 0;
    wanted.for_each(questions.size(), [&](size_t i) {
        claims += find_or_claim(cursor, cursor.place_of(questions[i]), i, claim, results, missing);
    });
    if (form.kind == kLeaves) give_kind(results, questions.size());
    return claims;
}

void ResultCache::publish(Form form, std::span<const Quad> questions, const Id* results) {
    const ResultTable::Cursor cursor = table.cursor(form);
    for (const Quad& question : questions) cursor.put(cursor.place_of(question), *results++);
}

// ---- Maintenance

Maintenance ResultCache::change_main_key(Id key) {
    constexpr size_t kBlocksPerPiece = 512;
    Maintenance dropping = table.keep_only_keyed();
    const Pool& pool = arena_.pool(kNodes);
    InPieces emptying(pool.end(), kBlocksPerPiece, [&](size_t first, size_t last) {
        pool.for_each(first, last, [&](Id id) {
            arena_.node(id).result.store(Cached::nothing, std::memory_order_relaxed);
        });
    });
    co_await dropping;
    if (main_key_ != kEmpty) co_yield emptying;
    main_key_ = key;
    check_ids(true);
}

void ResultCache::check_ids(bool claims_dropped) {
    ids_fit_ = (ids_fit_ || claims_dropped) && arena_.id_limit() <= table.id_limit();
}

}  // namespace hashlife
