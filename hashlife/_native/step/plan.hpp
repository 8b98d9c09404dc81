// How one jump of N generations divides among the levels of the tree.
//
// A level-k node advances by two half-steps of its level-(k-1) squares. At its full pace, 2^(k-2)
// generations, both halves are full. At its partial pace, N mod 2^(k-2) generations, bit k-3 of N
// says whether the first half is full or does nothing, and the second half is partial. So any N
// takes one pass, and each level sees only two paces.
//
// A node's own slot caches its full step, under the rule's tag. Any other result is cached in a
// holder: a node whose "quarters" are that node and a key for the rule and the pace. Keys are
// squares too, so that equal keys have equal ids and unused ones are collected. The full pace's key
// is a leaf with the rule's table, and half of its bits to spare for whatever else a result may
// come to depend on. A partial pace's key is a chain of nodes from there, one for each bit of N.
#pragma once

#include <cstring>
#include <vector>

#include "step/rule.hpp"

namespace hashlife {

enum class Pace : uint8_t { still, partial, full };

// Reserved ids that mark the nodes which are keys, and not squares of cells.
enum Marker : Id { kZeroBit = 1, kOneBit, kHolder };

class Plan {
public:
    Plan(Mutator& mutator, const Rule& rule, BigNumber generations, int top_level)
        : generations_(generations),
          base_step_log2_(rule.base_step_log2),
          shift_(rule.base_level - rule.base_step_log2 + 1),
          rule_tag_(rule.tag),
          claim_(claim_by(++jumps_)) {
        while (!generations.bit(lowest_bit_)) ++lowest_bit_;
        Leaf name{};
        std::memcpy(name.words, rule.name.data(), rule.name.size());
        name.words[kLeafSide - 1] = 1;  // a key is never the empty leaf
        full_key_ = mutator.intern(name);

        // N mod 2^(k-2) is a share of the full pace that halves, and gains a half, with each bit.
        levels_.resize(top_level + 1);
        Id key = full_key_;
        double share_of_full = 0;
        for (int level = shift_; level <= top_level; ++level) {
            const bool bit = generations.bit(level - shift_);
            key = mutator.join({key, bit ? kOneBit : kZeroBit, kEmpty, kEmpty});
            levels_[level] = {key, bit ? 1 / (1 + share_of_full) : 0};
            share_of_full = (share_of_full + bit) / 2;
        }
    }

    Pace first_half(int level, Pace pace) const {
        return pace == Pace::full || generations_.bit(level - shift_) ? Pace::full : Pace::still;
    }

    Pace second_half(int level, Pace pace) const {
        return pace == Pace::partial && level - shift_ <= lowest_bit_ ? Pace::still : pace;
    }

    // The first half's share of the generations, for reporting progress.
    double first_share(int level, Pace pace) const {
        return pace == Pace::full ? 0.5 : levels_[level].first_share;
    }

    int base_generations(Pace pace) const {
        return pace == Pace::full ? 1 << base_step_log2_ : generations_.low_bits(base_step_log2_);
    }

    Tag tag(Pace pace) const { return pace == Pace::full ? rule_tag_ : kHolderTag; }
    Id key(int level, Pace pace) const {
        return pace == Pace::full ? full_key_ : levels_[level].partial_key;
    }
    Slot claim() const { return claim_; }

private:
    struct Level {
        Id partial_key;
        double first_share;
    };

    static inline std::atomic<uint64_t> jumps_{0};

    BigNumber generations_;
    int base_step_log2_, shift_;
    Tag rule_tag_;
    Slot claim_;
    int lowest_bit_ = 0;
    Id full_key_;
    std::vector<Level> levels_;
};

}  // namespace hashlife
