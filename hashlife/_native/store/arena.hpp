// The memory of nodes and leaves.
//
// Each kind has a pool, which is a set of parallel arrays indexed by a square's number. A pool
// hands out its free numbers in rising order, a block of 64 at a time and with no lock. The
// collector moves the survivors down into the gaps. So ids stay small, which the result table
// relies on, and squares that were made together lie together in memory. Threads may read a pool
// and call `take_block` at any time. Everything else is only for maintenance, when they are
// stopped.
#pragma once

#include <list>
#include <utility>

#include "platform/pages.hpp"
#include "store/node.hpp"

namespace hashlife {

constexpr size_t kBlockSize = 64;  // the squares that one word of a bitmap covers
static_assert(kReservedIds == kBlockSize);

template <class Visit>
[[gnu::always_inline]] inline void for_each_bit(uint64_t bits, Visit visit) {
    for (; bits; bits &= bits - 1) visit(size_t(std::countr_zero(bits)));
}

// The blocks of a pool, where # holds squares, + is empty and may be opened, and . is neither:
//
//     ########++#+++++#+++....#.....#
//             ^ cursor_   ^ limit_   ^ end()
//
// The squares past the limit are called stranded: when the pool had to shrink they were in use, so
// they could not be moved. The capacity counts the blocks marked # or +, since only those take
// memory.
class Pool {
public:
    Pool(Kind kind, size_t max_blocks) : kind(kind), max_blocks(max_blocks) {}

    // Adds an array with `block_bytes` for each block, and returns its memory, which never moves.
    Pages& add_array(size_t block_bytes, Pages::Use use);

    const Kind kind;
    const size_t max_blocks;

private:
    struct Array {
        Array(size_t block_bytes, size_t max_blocks, Pages::Use use)
            : block_bytes(block_bytes), use(use), pages(block_bytes * max_blocks, use) {}
        const size_t block_bytes;
        const Pages::Use use;
        Pages pages;
    };

    std::list<Array> arrays_;
    size_t block_bytes_ = 0;
    Pages& notes_ = add_array(kBlockSize * sizeof(Id), Pages::kSparse);

public:
    // Bitmaps with a word for each block. A square is taken if it is stored or a thread holds its
    // id. During a collection it is marked if it will survive, and pinned if it must also keep its
    // id.
    uint64_t* const taken = add_array(8, Pages::kSparse).data<uint64_t>();
    std::atomic<uint64_t>* const marked =
        add_array(8, Pages::kSparse).data<std::atomic<uint64_t>>();
    uint64_t* const pinned = add_array(8, Pages::kSparse).data<uint64_t>();

    // A spare word for each square, called its note. The collector writes the square's new id here,
    // and clears all notes when it is done. Between collections, an even note holds twice the
    // square's population, and an odd note is its fingerprint for step/rework.hpp.
    std::atomic<Id>* const notes = notes_.data<std::atomic<Id>>();
    void clear_notes() { notes_.clear(); }

    // Writes the free ids of the next block that has any, and returns how many. 0 if there is none.
    size_t take_block(Id* ids);
    void give_back(Id id) { taken[number_of(id) / 64] &= ~(uint64_t(1) << id % 64); }

    // Visits the squares in a range of blocks. Block 0 holds the reserved ids, and is left out.
    template <class Visit>
    void for_each(size_t first, size_t last, Visit visit) const {
        for (size_t block = std::max<size_t>(first, 1); block < last; ++block) {
            for_each_bit(taken[block], [&](size_t bit) { visit(id_of(kind, block * 64 + bit)); });
        }
    }

    size_t block_bytes() const { return block_bytes_; }
    size_t square_bytes() const { return block_bytes_ / kBlockSize; }
    // No square lies at or past this block.
    size_t end() const { return std::max(survivors_end_, std::min(cursor_.load(), limit_)); }
    // No square will be put at or past this block, until the capacity is changed.
    size_t last_end() const { return std::max(survivors_end_, limit_); }
    // The blocks that hold a square, or have been handed out.
    size_t blocks_in_use() const { return blocks_in_use_; }
    size_t capacity() const { return capacity_; }
    // How many more ids `take_block` can hand out, counting no further than `enough`.
    size_t free_ids(size_t enough) const;

    // Lets the pool use this many blocks, or as many as it uses now if that is more. If the system
    // refuses the memory, this throws and changes nothing; shrinking never fails. With
    // `whole_huge_pages`, sizes are rounded up to huge pages, which is quicker but takes a little
    // more memory than was asked for.
    void set_capacity(size_t blocks, bool whole_huge_pages);
    // Starts again from the lowest free id, after the collector has rewritten `taken`.
    void restart();

private:
    uint64_t free_in(size_t block) const {
        return block < limit_ || taken[block] ? ~taken[block] : 0;
    }

    size_t capacity_ = 1;
    // Empty blocks are opened only below `limit_`. Pinned survivors may be stranded above it.
    size_t limit_ = 1, survivors_end_ = 1;
    std::atomic<size_t> cursor_{1}, blocks_in_use_{1};
};

// The note that the collector leaves on a square that does not survive. A survivor's note is its
// new id.
constexpr Id kDropped = 1;

class Arena {
public:
    explicit Arena(size_t max_blocks);

    // An upper bound on the addresses that an arena takes, for each block of `max_blocks`.
    static constexpr size_t kAddressesPerBlock = kBlockSize * 164;

    Pool& pool(Kind kind) { return kind == kNodes ? node_pool_ : leaf_pool_; }
    const Pool& pool(Kind kind) const { return kind == kNodes ? node_pool_ : leaf_pool_; }

    Node& node(Id id) const { return nodes_[id]; }
    Leaf& leaf(Id id) const { return leaves_[number_of(id)]; }
    std::atomic<Id>& note(Id id) const { return pool(kind_of(id)).notes[number_of(id)]; }

    // All the numbers that are in use, or can be handed out, are below this.
    size_t id_limit() const {
        return std::max(node_pool_.last_end(), leaf_pool_.last_end()) * kBlockSize;
    }

private:
    Pool node_pool_, leaf_pool_;
    Node* const nodes_;
    Leaf* const leaves_;
};

}  // namespace hashlife
