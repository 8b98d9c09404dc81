#include "store/index.hpp"

#include <algorithm>

#include "store/hash.hpp"

namespace hashlife {

Chore Index::rebuild(Arena& arena, size_t new_bytes) {
    constexpr size_t kBytesPerPiece = 2 << 20, kBlocksPerPiece = 16;
    pages_.resize(new_bytes);
    Phase clearing = in_pieces(bytes(), kBytesPerPiece, [this](size_t first, size_t last) {
        std::fill(pages_.data() + first, pages_.data() + last, std::byte{});
    });
    co_yield clearing;
    Phase filling =
        in_pieces(arena.blocks_touched(), kBlocksPerPiece, [&](size_t first, size_t last) {
            for (size_t block = first; block < last; ++block) add_block(arena, block);
        });
    co_yield filling;
}

void Index::add_block(Arena& arena, size_t block) {
    const Table table = this->table();
    Id ids[Arena::kBlockUnits];
    uint64_t hashes[Arena::kBlockUnits];
    size_t count = 0;
    arena.for_each(kNodes, block, [&](Id id) {
        hashes[count] = hash_of(arena.node(id).quad);
        ids[count++] = id;
    });
    arena.for_each(kLeaves, block, [&](Id id) {
        hashes[count] = hash_of(arena.leaf(id));
        ids[count++] = id;
    });
    constexpr size_t kAhead = 24;
    for (size_t i = 0; i < std::min(kAhead, count); ++i) prefetch(table.home(hashes[i]));
    for (size_t i = 0; i < count; ++i) {
        if (i + kAhead < count) prefetch(table.home(hashes[i + kAhead]));
        for (Bucket* bucket = table.home(hashes[i]);;) {
            const Bucket::Prints seen = bucket->prints();
            if (seen.full()) {
                bucket = table.after(bucket);
            } else if (bucket->try_add(seen, Bucket::print_of(hashes[i], arena.kind_of(ids[i])),
                                       ids[i])) {
                break;
            }
        }
    }
}

}  // namespace hashlife
