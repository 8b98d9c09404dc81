#include "store/sizing.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr size_t kMinAllowance = 48 << 20, kAllowancePerLive = 4, kAllowancePerCall = 8;
constexpr size_t kFirstStep = 256 << 10, kLeastHashTable = 192 << 10;
constexpr size_t kSmallIndex = 2 << 20, kSmallTable = 16 << 20;

size_t minus(size_t a, size_t b) { return a - std::min(a, b); }

size_t part_of(size_t bytes, size_t part, size_t whole) {
    return size_t(double(bytes) * double(part) / double(std::max<size_t>(whole, 1)));
}

// Resizing a hash table is slow, so it grows by large steps, and not at all for a small gain.
size_t next_hash_table(size_t current, size_t used, size_t least, size_t share, size_t small) {
    size_t step = kLeastHashTable;
    while (step <= std::max(current + current / 4, used)) step *= step < small ? 4 : 2;
    const bool grows = used >= current - current / 16 && share > current + current / 16;
    const bool shrinks = share < current - current / 8;
    return std::max(least, grows ? std::min(share, step) : shrinks ? share : current);
}

}  // namespace

size_t table_bytes_for(size_t entries) {
    return std::max(entries * kTableBytesPerEntry,
                    std::min(2 * entries * kTableBytesPerEntry, kSmallTable));
}

size_t allowance_for(size_t budget, size_t live_bytes, size_t call_bytes) {
    return std::min(budget, std::max({kMinAllowance, kAllowancePerLive * live_bytes,
                                      kAllowancePerCall * call_bytes}));
}

Sizes next_sizes(const Demand& demand) {
    const auto& [allowance, current, used, least, asked] = demand;
    // Every part gets something, even if it has not been asked for lately.
    const size_t token = asked.total() / 64 + 1024;
    const Sizes recent{asked.nodes + token, asked.leaves + token, asked.index + token / 8,
                       asked.table + token};
    const size_t squares = used.nodes + used.leaves + used.index;
    const size_t free = minus(allowance, squares);

    // Squares may be in use, whereas the table's entries can always be dropped. So the squares get
    // their memory first.
    Sizes next;
    const size_t table_share =
        std::min(used.table + part_of(minus(free, used.table), recent.table, recent.total()),
                 free - free / 3);
    next.table = next_hash_table(current.table, used.table, least.table, table_share, kSmallTable);
    const size_t for_squares = minus(free, std::max(table_share, next.table));
    const size_t index_share =
        used.index + part_of(for_squares, recent.index, recent.total() - recent.table);
    next.index = next_hash_table(current.index, used.index, least.index, index_share, kSmallIndex);

    const size_t room = minus(allowance, next.table + next.index + used.nodes + used.leaves);
    next.nodes = used.nodes + part_of(room, recent.nodes, recent.nodes + recent.leaves);
    next.leaves = used.leaves + minus(room, next.nodes - used.nodes);
    // Survivors that are scattered through a pool can keep it from shrinking to its share. The
    // other pool then gives up the difference, but always keeps some free room.
    const auto yield = [&](size_t bytes, size_t in_use, size_t excess) {
        return std::max(minus(bytes, excess), std::min(bytes, in_use + demand.allowance / 16));
    };
    const size_t extra_nodes = minus(least.nodes, next.nodes);
    next.nodes = yield(next.nodes, used.nodes, minus(least.leaves, next.leaves));
    next.leaves = yield(next.leaves, used.leaves, extra_nodes);

    const auto by_steps = [](size_t share, size_t now, size_t in_use, size_t floor) {
        return std::max(floor, std::min(share, std::max(now, 2 * in_use + kFirstStep)));
    };
    next.nodes = by_steps(next.nodes, current.nodes, used.nodes, least.nodes);
    next.leaves = by_steps(next.leaves, current.leaves, used.leaves, least.leaves);
    return next;
}

}  // namespace hashlife
