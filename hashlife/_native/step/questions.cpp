#include "step/questions.hpp"

namespace hashlife {

// Neither of these is inlined, which keeps the frames of the recursion small.
[[gnu::noinline]] size_t look_up_keyed(Mutator& mutator, const Questions& questions, bool again,
                                       Cached claim, Id* results, ResultCache::Missing& missing) {
    const size_t size = questions.windows.size();
    Quad quads[kMaxBatch];
    Id nodes[kMaxBatch];
    size_t count = 0;
    if (again) {
        missing.waiting.for_each(size, [&](size_t i) { quads[count++] = questions.windows[i]; });
        mutator.join_all({quads, count}, nodes);
    } else {
        std::fill_n(results, size, kEmpty);  // they are roots
        mutator.join_all(questions.windows, nodes);
    }
    // At the safepoint, the key may have become the main one.
    ResultCache& cache = mutator.store.cache;
    if (cache.takes_windows(questions.key))
        return look_up(mutator, questions, again, claim, results, missing);
    const Id* next = nodes;
    const auto ask = [&](size_t i) {
        const Id node = *next++;
        quads[i] = ResultTable::keyed_question(node, questions.key & -Id(node != kEmpty));
    };
    const Form form = questions.form(true);
    if (again) {
        missing.waiting.for_each(size, ask);
        return cache.look_up_again(form, {quads, size}, claim, results, missing);
    }
    for (size_t i = 0; i < size; ++i) ask(i);
    return cache.look_up(form, {quads, size}, claim, results, missing);
}

[[gnu::noinline]] void publish_keyed(Mutator& mutator, const Questions& questions,
                                     const Id* results) {
    Quad quads[kMaxBatch];
    Id nodes[kMaxBatch];
    const size_t count = questions.windows.size();
    mutator.join_all(questions.windows, nodes);
    for (size_t i = 0; i < count; ++i)
        quads[i] = ResultTable::keyed_question(nodes[i], questions.key);
    mutator.store.cache.publish(questions.form(true), {quads, count}, results);
}

}  // namespace hashlife
