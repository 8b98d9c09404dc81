// A subset of a batch, by place.
//
// It is bits, not a list, because a list is filled through a store whose address depends on the
// item before. Where speculative store bypass is off, as on many cloud machines, that runs
// serially.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace hashlife {

// Batches of 576 were 1.25 times as fast as 72 on jagged.mc, and larger ones no faster.
constexpr size_t kMaxBatch = 576;

class Members {
public:
    // The places below `count` that pass a test.
    template <class Test>
    void choose(size_t count, Test test) {
        word_count_ = (count + 63) / 64;
        for (size_t word = 0; word < word_count_; ++word) {
            uint64_t bits = 0;
            for (size_t place = std::min(count, 64 * word + 64); place-- > 64 * word;) {
                bits = 2 * bits + test(place);
            }
            words_[word] = bits;
        }
    }

    // Visits each member, and keeps those for which `visit` returns true.
    template <class Visit>
    void keep_if(Visit visit) {
        for (size_t word = 0; word < word_count_; ++word) {
            uint64_t kept = 0;
            for (uint64_t bits = words_[word]; bits; bits &= bits - 1) {
                if (visit(64 * word + std::countr_zero(bits))) kept |= bits & -bits;
            }
            words_[word] = kept;
        }
    }

    template <class Visit>
    void for_each(Visit visit) const {
        for (size_t word = 0; word < word_count_; ++word) {
            for (uint64_t bits = words_[word]; bits; bits &= bits - 1) {
                visit(64 * word + std::countr_zero(bits));
            }
        }
    }

    bool any() const {
        return std::any_of(words_, words_ + word_count_, [](uint64_t bits) { return bits != 0; });
    }

private:
    size_t word_count_;
    uint64_t words_[kMaxBatch / 64];
};

}  // namespace hashlife
