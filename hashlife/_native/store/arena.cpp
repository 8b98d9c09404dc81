#include "store/arena.hpp"

#include <algorithm>

namespace hashlife {

Pages& Pool::add_array(size_t block_bytes, Pages::Use use) {
    block_bytes_ += block_bytes;
    Pages& pages = arrays_.emplace_back(block_bytes, max_blocks, use).pages;
    pages.resize(block_bytes);
    return pages;
}

size_t Pool::take_block(Id* ids) {
    const size_t stop = last_end();
    for (size_t block; cursor_.load() < stop && (block = cursor_++) < stop;) {
        const uint64_t free = free_in(block);
        if (!free) continue;
        if (!std::exchange(taken[block], ~uint64_t(0))) ++blocks_in_use_;
        Id* end = ids;
        for_each_bit(free, [&](size_t bit) { *end++ = id_of(kind, block * 64 + bit); });
        return size_t(end - ids);
    }
    return 0;
}

size_t Pool::free_ids(size_t enough) const {
    size_t count = 0;
    for (size_t block = cursor_; block < last_end(); ++block) {
        if ((count += std::popcount(free_in(block))) >= enough) break;
    }
    return count;
}

void Pool::set_capacity(size_t blocks, bool whole_huge_pages) {
    const size_t old_end = end(), cursor = std::min(cursor_.load(), old_end);
    // Move the limit up past as many empty blocks as the new capacity has room for.
    size_t limit = cursor, spare = std::max(blocks, blocks_in_use()) - blocks_in_use();
    for (; limit < old_end && spare > 0; ++limit) spare -= !taken[limit];
    limit = std::min(limit + spare, max_blocks);

    for (Array& array : arrays_) {
        const size_t needed = std::max(limit, old_end) * array.block_bytes;
        const bool huge = whole_huge_pages && array.use == Pages::kDense;
        const size_t bytes = huge ? round_up(needed, kHugePageBytes) : needed;
        array.pages.resize(needed > array.pages.size() ? bytes
                                                       : std::min(bytes, array.pages.size()));
    }
    // Give back the memory of the empty blocks past the limit, between those that are stranded.
    for (size_t block = limit, first = limit; block < old_end; ++block) {
        if (!taken[block]) continue;
        for (Array& array : arrays_) {
            if (array.use == Pages::kSparse || first == block) continue;
            array.pages.clear(first * array.block_bytes, (block - first) * array.block_bytes);
        }
        first = block + 1;
    }
    cursor_ = cursor, limit_ = limit, capacity_ = std::max(blocks, blocks_in_use());
}

void Pool::restart() {
    size_t in_use = 1, last = 0;
    for (size_t block = 1, old_end = end(); block < old_end; ++block) {
        if (taken[block]) ++in_use, last = block;
    }
    blocks_in_use_ = in_use, survivors_end_ = last + 1, cursor_ = 1;
}

Arena::Arena(size_t max_blocks)
    : node_pool_(kNodes, max_blocks),
      leaf_pool_(kLeaves, max_blocks),
      nodes_(node_pool_.add_array(kBlockSize * sizeof(Node), Pages::kDense).data<Node>()),
      leaves_(leaf_pool_.add_array(kBlockSize * sizeof(Leaf), Pages::kDense).data<Leaf>()) {}

}  // namespace hashlife
