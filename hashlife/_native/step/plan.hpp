// How one jump of N generations divides among the levels of the tree.
//
// In Life, a window of level k can be run for 2^(k-2) generations before anything from outside
// could reach its centre. That is its full step; under a rule of longer range, it is less. A window
// advances by two half-steps of windows one level down, and its pace says how far. At the full
// pace, both halves are full steps. At the partial pace, the window runs N modulo its full step.
// One bit of N then says whether the first half is a full step or stands still, and the second half
// is again partial. So any N takes one pass, and each level sees only two paces.
//
// A result is cached under a key that names the rule and the pace. Keys are squares too, so that
// equal keys have equal ids, and unused ones are collected. The full pace's key is a leaf with the
// rule's name. A partial pace's key is a chain of nodes from there, one for each 1 bit of N.
#pragma once

#include <cstring>
#include <vector>

#include "step/rule.hpp"

namespace hashlife {

enum class Pace : uint8_t { still, partial, full };

class Plan {
public:
    Plan(Mutator& mutator, const Rule& rule, BigNumber generations, int top_level)
        : generations_(generations),
          base_step_log2_(rule.base_step_log2),
          level_of_bit_0_(rule.base_level - rule.base_step_log2 + 1),
          levels_(top_level + 1) {
        while (!generations.bit(lowest_bit_)) ++lowest_bit_;
        Leaf name{};
        std::memcpy(name.words, rule.name.data(), rule.name.size());
        name.words[kLeafSide - 1] = uint32_t(rule.name.size()) + 1;  // never the empty leaf
        Id key = full_key_ = mutator.intern(name);

        double share_of_full =
            // The generations of the partial pace at the level below, as a share of a full step
            // there.
            0;
        for (int level = level_of_bit_0_; level <= top_level; ++level) {
            const bool bit = has_bit(level);
            if (bit) {
                // The key for this bit is a node of the key so far and the level. The level is
                // written as three digits that are reserved ids, so that the node can't equal a
                // square of cells.
                constexpr Id kBase = kReservedIds / 2;
                const Id place = Id(level);
                key = mutator.join(
                    {key, place % kBase, place / kBase % kBase, place / kBase / kBase + 1});
            }
            levels_[level] = {key, bit ? float(1 / (1 + share_of_full)) : 0};
            share_of_full = (share_of_full + bit) / 2;
        }
    }

    Pace first_half(int level, Pace pace) const {
        return pace == Pace::full || has_bit(level) ? Pace::full : Pace::still;
    }

    Pace second_half(int level, Pace pace) const {
        return pace == Pace::partial && level - level_of_bit_0_ <= lowest_bit_ ? Pace::still : pace;
    }

    // The first half's share of the generations, for reporting progress.
    double first_share(int level, Pace pace) const {
        return pace == Pace::full ? 0.5 : levels_[level].first_share;
    }

    int base_generations(Pace pace) const {
        return pace == Pace::full ? 1 << base_step_log2_ : generations_.low_bits(base_step_log2_);
    }

    Id full_key() const { return full_key_; }
    Id key(int level, Pace pace) const {
        return pace == Pace::full ? full_key_ : levels_[level].partial_key;
    }

private:
    struct Level {
        Id partial_key;
        float first_share;
    };

    bool has_bit(int level) const { return generations_.bit(level - level_of_bit_0_); }

    const BigNumber generations_;
    const int base_step_log2_, level_of_bit_0_;
    int lowest_bit_ = 0;
    Id full_key_;
    std::vector<Level> levels_;
};

}  // namespace hashlife
