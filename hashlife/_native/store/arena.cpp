#include "store/arena.hpp"

#include <algorithm>
#include <new>

namespace hashlife {
namespace {

static_assert(kReservedIds == Arena::kBlockUnits);

// The ids that a block has, by kind.
constexpr uint64_t kAll = ~uint64_t(0);
constexpr uint64_t kSquareBits[2][Arena::kBlockWords] = {{kAll, kAll, kAll, kAll},
                                                         {kAll >> (64 - Arena::kBlockLeaves)}};

// Addresses for all 2^32 ids or, where address space is limited, a third of what is left. With the
// index, that leaves half for the rest of the process.
Pages reserve_addresses() {
    for (size_t bytes = sizeof(Node) << 32;; bytes = bytes / 4 * 3) {
        try {
            {
                Pages thrice(3 * bytes, Pages::kDense);
            }
            return Pages(bytes, Pages::kDense);
        } catch (const std::bad_alloc&) {
            if (bytes < 1 << 20) throw;
        }
    }
}

}  // namespace

Arena::Arena()
    : pages_(reserve_addresses()), populations_(max_blocks() * kBlockUnits * 4, Pages::kSparse) {
    resize(1);
}

size_t Arena::BlockQueue::take() {
    if (empty()) return 0;
    const size_t place = next++;
    return place < blocks.size() ? blocks[place] : 0;
}

bool Arena::take_block(Kind kind, std::vector<Id>& ids) {
    ids.reserve(ids.size() + kBlockUnits);
    size_t block = with_room_[kind].take();
    if (!block) block = with_room_[kUnused].take();
    if (!block) block = next_fresh_++;
    if (block >= blocks()) return false;
    kinds_[block] = kind;
    for (size_t word = (block + 1) * kBlockWords; word-- > block * kBlockWords;) {
        for (uint64_t free = kSquareBits[kind][word % kBlockWords] & ~allocated_[word]; free;) {
            const int place = 63 - std::countl_zero(free);
            ids.push_back(Id(word * 64 + place));
            free ^= uint64_t(1) << place;
        }
        allocated_[word] = kSquareBits[kind][word % kBlockWords];
    }
    return true;
}

size_t Arena::squares_in(size_t block) const {
    size_t count = 0;
    for (size_t word = 0; word < kBlockWords; ++word) {
        count += std::popcount(allocated_[block * kBlockWords + word]);
    }
    return count;
}

size_t Arena::bytes_in_use() const {
    size_t bytes = 0;
    for (size_t block = 1; block < blocks_touched(); ++block) bytes += bytes_in(block);
    return bytes;
}

size_t Arena::bytes_free_for(Kind kind) const {
    size_t bytes = (blocks() - blocks_touched()) * kBlockBytes;
    for (const BlockQueue* queue : {&with_room_[kind], &with_room_[kUnused]}) {
        for (size_t place = queue->next; place < queue->blocks.size(); ++place) {
            bytes += kBlockBytes - bytes_in(queue->blocks[place]);
        }
    }
    return bytes;
}

void Arena::resize(size_t blocks) {
    next_fresh_ = std::max<size_t>(blocks_touched(), 1);
    blocks = std::max<size_t>(blocks, next_fresh_);
    pages_.resize(blocks * kBlockBytes);
    populations_.resize(blocks * kBlockUnits * 4);
    for (BlockQueue& queue : with_room_) queue.blocks.reserve(blocks);  // so that sweep can't fail
    allocated_.resize(blocks * kBlockWords);
    marked_.resize(blocks * kBlockWords);
    kinds_.resize(blocks, kUnused);
}

void Arena::clear_marks() {
    std::fill(marked_.begin(), marked_.end(), 0);
    std::fill_n(marked_.begin(), kBlockWords, ~uint64_t(0));
}

size_t Arena::sweep(size_t keep_blocks) {
    std::copy(marked_.begin(), marked_.end(), allocated_.begin());
    for (BlockQueue& queue : with_room_) {
        queue.blocks.clear();
        queue.next = 0;
    }
    const size_t touched = blocks_touched();
    size_t squares = 0, end = std::min(keep_blocks, blocks());
    for (size_t block = 1; block < touched; ++block) {
        const size_t count = squares_in(block);
        squares += count;
        if (count == 0) kinds_[block] = kUnused;
        if (count > 0) end = std::max(end, block + 1);
        const bool full = count * bytes_of(kinds_[block]) == kBlockBytes;
        // Blocks past the limit take nothing new, so that they can empty.
        if (!full && block < keep_blocks) {
            with_room_[kinds_[block]].blocks.push_back(uint32_t(block));
        }
    }
    blocks_discarded_ = 0;
    for (size_t block = keep_blocks, first = keep_blocks; block < end; ++block) {
        if (kinds_[block] == kUnused) continue;
        pages_.discard(first * kBlockBytes, (block - first) * kBlockBytes);
        blocks_discarded_ += block - first;
        first = block + 1;
    }
    next_fresh_ = std::min(touched, end);
    populations_.clear();
    resize(end);
    return squares;
}

}  // namespace hashlife
