// The memo that makes HashLife fast: the results of the windows that have been computed.
//
// A result is cached under a window and a key, which names the rule and the number of generations.
// Nearly all the results of a long jump have the same key: a full step of its rule. So the cache
// has one main key, whose results are stored without a key, and so more compactly. What is looked
// up in the table is called a question. A result is stored in one of three ways:
//
// 1. Under the main key, a window that is a node's four quarters has its result in that node.
// 2. Under the main key, any window is a question to the result table just as it is.
// 3. Under another key, the window is first made a node, and the question is that node and the key.
//    This is slower. The main key goes this way too while there are ids too large for the table.
//
// A jump claims a window before computing it, so that its other threads wait for the result and do
// not compute it too. Other jumps ignore the claim, so an abandoned one is harmless. A result is
// stored only when it is complete.
#pragma once

#include "store/arena.hpp"
#include "store/result_table.hpp"

namespace hashlife {

// The most squares that are made, or windows that are looked up, at once. Batches of 576 were 1.25
// times as fast as 72 on jagged.mc, and larger ones no faster.
constexpr size_t kMaxBatch = 576;

// A subset of a batch, with a bit for each item.
struct Subset {
    uint64_t words[kMaxBatch / 64];
    bool any;

    void clear(size_t batch_size) {
        words[0] = any = false;
        if (batch_size > 64) std::fill(words + 1, std::end(words), 0);
    }
    void add(size_t item) { words[item / 64] |= uint64_t(1) << item % 64, any = true; }

    template <class Visit>
    [[gnu::always_inline]] void for_each(size_t batch_size, Visit visit) const {
        for (size_t first = 0; first < batch_size; first += 64) {
            for_each_bit(words[first / 64], [&](size_t bit) { visit(first + bit); });
        }
    }

    // Copies the subset's items of a batch to lie side by side, and returns how many they are.
    template <class Item>
    size_t gather(std::span<const Item> batch, Item* gathered) const {
        Item* end = gathered;
        for_each(batch.size(), [&](size_t i) { *end++ = batch[i]; });
        return size_t(end - gathered);
    }

    // Copies ids that lie side by side to the subset's places in a batch.
    void scatter(size_t batch_size, const Id* gathered, Id* batch) const {
        for_each(batch_size, [&](size_t i) { batch[i] = *gathered++; });
    }
};

class ResultCache {
public:
    ResultCache(Arena& arena, size_t max_table_bytes);

    ResultTable table;

    // The answers of these two change only during maintenance.
    Id main_key() const { return main_key_; }
    // Whether a window under this key can be looked up directly, without being made a node.
    bool takes_windows(Id key) const { return key == main_key_ && ids_fit_; }

    // Some questions of a batch: those that the caller must compute, and those that its jump is
    // computing already.
    struct Missing {
        Subset claimed, waiting;

        void clear(size_t batch_size) { claimed.clear(batch_size), waiting.clear(batch_size); }
    };

    // Sets the results that are cached, sets the others to kEmpty, and claims those. Returns how
    // many it claimed. An empty question has an empty result. If `claim` is Cached::nothing, the
    // table is only read.
    size_t look_up(Form form, std::span<const Quad> questions, Cached claim, Id* results,
                   Missing& missing);
    // The same for the questions that were waiting.
    size_t look_up_again(Form form, std::span<const Quad> questions, Cached claim, Id* results,
                         Missing& missing);
    void publish(Form form, std::span<const Quad> questions, const Id* results);

    // ---- Maintenance

    // Drops the results of the main key, and makes another the main one.
    Maintenance change_main_key(Id key);

    // Decides whether ids are small enough for windows to be looked up directly. Call this whenever
    // the table's size or a pool's capacity has changed. It switches direct lookups on only if all
    // claims have just been dropped. Otherwise a thread could wait on a claim in the old form,
    // whose result would be published in the new one.
    void check_ids(bool claims_dropped);

private:
    Arena& arena_;
    Id main_key_ = kEmpty;
    bool ids_fit_ = false;
};

}  // namespace hashlife
