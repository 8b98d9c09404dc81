// Lets the case for opposing streams remember its own answers in the result cache. They then count
// against the budget, are shared among threads, and are renumbered or dropped by the collector,
// just as results are.
//
// A question is four ids of nodes, and its answer is the id of a node. So that no question can be
// mistaken for a window, its last id is one of the reserved ids below, or a node that holds one.
#pragma once

#include "step/questions.hpp"
#include "step/rule.hpp"

namespace hashlife {

enum Marker : Id {
    kAsksSummary = kDropped + 1,
    kAsksLaneMap,
    kNoTraffic,                   // the summary of a square that holds something else
    kLaneMapAlong,                // plus an axis
    kAllMove = kLaneMapAlong + 4  // plus a Motion
};

class SideCache {
public:
    // `key` names the rule, and `claim` is the jump's.
    SideCache(Mutator& mutator, Id key, Cached claim)
        : mutator_(mutator), key_(key), claim_(claim) {}

    // Sets the answers that are cached, and the others to kEmpty. Questions and answers must lie in
    // scratch, here and below.
    void peek(std::span<const Quad> questions, Id* answers) {
        ResultCache::Missing missing;
        look_up(mutator_, {key_, kNodes, questions}, false, Cached::nothing, answers, missing);
    }

    // Sets all the answers. Those that are not cached come from compute(questions, answers), for up
    // to kMaxGroup questions at a time. An empty question has an empty answer.
    template <class Compute>
    void answer(std::span<const Quad> questions, Id* answers, Compute compute) {
        ResultCache::Missing missing;
        const Questions asked{key_, kNodes, questions};
        look_up(mutator_, asked, false, claim_, answers, missing);
        compute_subset(questions, answers, missing.claimed, compute);
        if (!missing.waiting.any) return;
        // Those that were repeats within the batch have been answered by now. Any others belong to
        // another thread, and computing them again is quicker than waiting for it.
        look_up(mutator_, asked, true, claim_, answers, missing);
        missing.waiting.for_each(questions.size(), [&](size_t i) { missing.claimed.add(i); });
        compute_subset(questions, answers, missing.claimed, compute);
    }

private:
    template <class Compute>
    [[gnu::noinline]] void compute_subset(std::span<const Quad> questions, Id* answers,
                                          const Subset& subset, Compute compute) {
        if (!subset.any) return;
        Mutator::Scratch scratch(mutator_);
        Quad* const open = scratch.take<Quad>(questions.size());
        const size_t count = subset.gather(questions, open);
        scratch.trim(open + count);
        const Mutator::Scratch computed(mutator_, count);
        for (size_t first = 0; first < count; first += kMaxGroup) {
            const std::span<const Quad> group(open + first, std::min(kMaxGroup, count - first));
            compute(group, computed.data() + first);
            publish(mutator_, {key_, kNodes, group}, computed.data() + first);
        }
        subset.scatter(questions.size(), computed.data(), answers);
        count_entries(count);
    }

    void count_entries(size_t entries) {
        constexpr uint64_t kEntriesPerReport = 1024;
        if ((computed_ += entries) - reported_ < kEntriesPerReport) return;
        if (!mutator_.store.count_entries(computed_ - std::exchange(reported_, computed_)))
            mutator_.make_room(std::nullopt);
    }

    Mutator& mutator_;
    const Id key_;
    const Cached claim_;
    uint64_t computed_ = 0, reported_ = 0;
};

}  // namespace hashlife
