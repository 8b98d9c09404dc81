#include "store/index.hpp"

#include <algorithm>

#include "platform/processor.hpp"
#include "store/hash.hpp"

namespace hashlife {

Maintenance Index::rebuild(const Arena& arena) {
    constexpr size_t kBytesPerPiece = 2 << 20, kBlocksPerPiece = 128;
    InPieces clearing(bytes(), kBytesPerPiece, [this](size_t first, size_t last) {
        std::fill(pages_.data() + first, pages_.data() + last, std::byte{});
    });
    co_yield clearing;
    for (const Kind kind : kKinds) {
        InPieces filling(arena.pool(kind).end(), kBlocksPerPiece,
                         [&](size_t first, size_t last) { add_blocks(arena, kind, first, last); });
        co_yield filling;
    }
}

void Index::add_blocks(const Arena& arena, Kind kind, size_t first, size_t last) {
    const Table table = this->table();
    Id ids[kBlockSize];
    uint64_t hashes[kBlockSize];
    for (size_t block = first; block < last; ++block) {
        size_t count = 0;
        arena.pool(kind).for_each(block, block + 1, [&](Id id) {
            hashes[count] = kind == kNodes ? hash_of(arena.node(id).quad) : hash_of(arena.leaf(id));
            prefetch(table.home(hashes[count]));
            ids[count++] = id;
        });
        for (size_t i = 0; i < count; ++i) {
            for (Bucket* bucket = table.home(hashes[i]);;) {
                const Bucket::Fingerprints seen = bucket->fingerprints();
                if (seen.full()) {
                    bucket = table.after(bucket);
                } else if (bucket->try_add(seen, Bucket::fingerprint_of(hashes[i], kind), ids[i])) {
                    break;
                }
            }
        }
    }
}

}  // namespace hashlife
