// Puts windows to the result cache, in the form that their key needs; see store/result_cache.hpp.
//
// For a keyed question, the window is made a node first. That is a safepoint.
#pragma once

#include "store/mutator.hpp"

namespace hashlife {

// Some windows of one level, and the key that they are cached under.
struct Questions {
    Id key;
    Kind kind;  // of their quarters and their results
    std::span<const Quad> windows;
    uint16_t height = 0;  // above the base case

    Form form(bool keyed) const { return {keyed, kind, height}; }
};

size_t look_up_keyed(Mutator& mutator, const Questions& questions, bool again, Cached claim,
                     Id* results, ResultCache::Missing& missing);
void publish_keyed(Mutator& mutator, const Questions& questions, const Id* results);

// As ResultCache's `look_up`, or `look_up_again`.
inline size_t look_up(Mutator& mutator, const Questions& questions, bool again, Cached claim,
                      Id* results, ResultCache::Missing& missing) {
    ResultCache& cache = mutator.store.cache;
    if (!cache.takes_windows(questions.key))
        return look_up_keyed(mutator, questions, again, claim, results, missing);
    const Form form = questions.form(false);
    return again ? cache.look_up_again(form, questions.windows, claim, results, missing)
                 : cache.look_up(form, questions.windows, claim, results, missing);
}

inline void publish(Mutator& mutator, const Questions& questions, const Id* results) {
    ResultCache& cache = mutator.store.cache;
    cache.takes_windows(questions.key)
        ? cache.publish(questions.form(false), questions.windows, results)
        : publish_keyed(mutator, questions, results);
}

}  // namespace hashlife
