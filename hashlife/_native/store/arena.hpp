// The memory of nodes and leaves.
//
// The arena is cut into blocks, each of 256 nodes or of 48 leaves. An id is the number of its block
// times 256, plus its place there. A thread takes all the free ids of a block at once, with no
// lock. Everything but `take_block` and reading belongs to chores.
#pragma once

#include <bit>
#include <vector>

#include "platform/platform.hpp"
#include "store/node.hpp"

namespace hashlife {

enum Kind : uint8_t { kNodes, kLeaves, kUnused };

inline size_t bytes_of(Kind kind) { return kind == kLeaves ? sizeof(Leaf) : sizeof(Node); }

class Arena {
public:
    static constexpr size_t kBlockUnits = 256, kBlockWords = kBlockUnits / 64;
    static constexpr size_t kBlockBytes = kBlockUnits * sizeof(Node);
    static constexpr size_t kBlockLeaves = kBlockBytes / sizeof(Leaf);
    // With its populations, its two bitmaps and its places in the queues.
    static constexpr size_t kBlockCost = kBlockBytes + kBlockUnits * 4 + kBlockUnits / 4 + 8;

    Arena();

    static Leaf* leaf_among(Node* nodes, Id id) {
        return reinterpret_cast<Leaf*>(nodes + id / kBlockUnits * kBlockUnits) + id % kBlockUnits;
    }

    Node* nodes() const { return reinterpret_cast<Node*>(pages_.data()); }
    Node& node(Id id) const { return nodes()[id]; }
    const Leaf& leaf(Id id) const { return *leaf_among(nodes(), id); }

    // Room to cache a node's population, 0 after each sweep. Few nodes are ever counted, so it lies
    // apart from them, in memory that is otherwise never touched.
    std::atomic<uint32_t>& population(Id id) const {
        return reinterpret_cast<std::atomic<uint32_t>*>(populations_.data())[id];
    }

    Kind kind_of(Id id) const { return kinds_[id / kBlockUnits]; }

    // Appends the free ids of one block, highest first. False when no block is left.
    bool take_block(Kind kind, std::vector<Id>& ids);
    void give_back(Id id) { allocated_[id / 64] &= ~(uint64_t(1) << id % 64); }

    size_t blocks() const { return kinds_.size(); }
    size_t max_blocks() const { return pages_.reserved() / kBlockBytes; }
    size_t blocks_touched() const { return std::min(next_fresh_.load(), blocks()); }
    size_t blocks_resident() const { return blocks_touched() - blocks_discarded_; }
    size_t bytes_in_use() const;
    // What `take_block` can still hand out.
    size_t bytes_free_for(Kind kind) const;
    // Never drops a block that has been touched: only `sweep` does.
    void resize(size_t blocks);

    void clear_marks();
    bool is_marked(Id id) { return mark_word(id).load(std::memory_order_relaxed) >> id % 64 & 1; }

    // True for the one thread that was first to mark it.
    bool mark(Id id) {
        const uint64_t bit = uint64_t(1) << id % 64;
        return !is_marked(id) && !(mark_word(id).fetch_or(bit, std::memory_order_relaxed) & bit);
    }

    template <class Visit>
    void for_each(Kind kind, size_t block, Visit visit) {
        if (kinds_[block] != kind) return;
        for (size_t word = block * kBlockWords; word < (block + 1) * kBlockWords; ++word) {
            for (uint64_t bits = allocated_[word]; bits; bits &= bits - 1) {
                visit(Id(word * 64 + std::countr_zero(bits)));
            }
        }
    }

    // Frees whatever is not marked, and the memory of unused blocks beyond the first `keep_blocks`.
    // Returns how many squares are left.
    size_t sweep(size_t keep_blocks);

private:
    struct BlockQueue {
        std::vector<uint32_t> blocks;
        std::atomic<size_t> next{0};

        bool empty() const { return next.load() >= blocks.size(); }
        size_t take();  // 0 when empty
    };

    size_t squares_in(size_t block) const;
    size_t bytes_in(size_t block) const { return squares_in(block) * bytes_of(kinds_[block]); }

    std::atomic<uint64_t>& mark_word(Id id) {
        return reinterpret_cast<std::atomic<uint64_t>&>(marked_[id / 64]);
    }

    Pages pages_, populations_;
    std::vector<Kind> kinds_;
    std::vector<uint64_t> allocated_, marked_;  // a bit for each id
    BlockQueue with_room_[3];                   // by kind
    size_t blocks_discarded_ = 0;
    std::atomic<size_t> next_fresh_{1};  // block 0 holds the reserved ids, all zeros
};

}  // namespace hashlife
