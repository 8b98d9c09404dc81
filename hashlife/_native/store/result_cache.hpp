// The memo that makes HashLife fast: the results of the windows that have been computed.
//
// A result is looked for in three places, the cheapest first.
//
// 1. A window that is a node's four quarters has its result in that node.
// 2. Any other has a slot with its youngest quarter, the one with the greatest id. That node was
//    usually made a moment ago, so its slots are still in the processor's cache. If the slot is
//    vacant, the window is new, and there is no need to look further.
// 3. If the slot holds another window, the result is in the overflow table, or has been dropped.
//
// Slots are quick, but take twice the memory of their node. So a collection moves their results to
// the table, and the nodes that it packs together have none from then on.
//
// Nodes and slots have no room for a key, so they hold only the full steps of one rule, the main
// rule. Other rules, partial steps and windows of leaves go straight to the table.
//
// All that buys speed with memory. Once a jump has filled the budget, memory matters more, and the
// cache turns lean: the main rule's results then lie only in nodes. See step/lean_cache.hpp.
//
// A jump claims a window before computing it, so that its other threads wait for the result and do
// not compute it too. Other jumps ignore the claim, so an abandoned one is harmless. A result is
// stored only when it is complete.
#pragma once

#include "store/arena.hpp"
#include "store/overflow_table.hpp"

namespace hashlife {

class ResultCache {
public:
    ResultCache(Arena& arena, size_t max_table_bytes);

    OverflowTable table;

    // The key of the main rule's full step. Only maintenance changes it.
    Id main_key() const { return main_key_; }

    bool is_lean() const { return lean_; }
    // Whether results under this key lie only in nodes, where the methods here don't look.
    bool is_in_nodes(Id key) const { return lean_ && key == main_key_; }

    // Sets of windows, with a bit for each.
    struct Missing {
        uint64_t claimed = 0;            // the caller must compute these
        uint64_t waiting = 0;            // the jump is computing these already
        int claims = 0, overflowed = 0;  // how many are claimed, and how many of those in the table
    };

    // Up to 64 windows. Both arrays must go on to a multiple of four, with empty windows.
    struct Lookup {
        Id key;
        Kind kind;  // of the windows' quarters
        Cached claim;
        std::span<const Quad> windows;
        Id* results;
    };

    // Sets the results that are cached, sets the others to kEmpty, and claims those.
    Missing look_up(const Lookup& lookup);
    // The same for some windows that were waiting.
    Missing look_up_again(const Lookup& lookup, uint64_t wanted);

    // `cost` is the logarithm of the number of windows that were computed to make each result.
    void publish(Id key, std::span<const Quad> windows, const Id* results, unsigned cost);

    // ---- Maintenance

    // Empties the nodes and slots, and gives them to another rule.
    Maintenance change_main_rule(Id key);

    // Only just before `renumber`, which then drops the results that are in the wrong place.
    void set_lean(bool lean) { lean_ = lean; }

    // Once the collector has noted the new ids, this gives them to the results, and drops all
    // claims and the results of squares that don't survive. What is left goes in a table of the
    // size given.
    Maintenance renumber(const size_t& table_bytes);
    size_t entries_kept() const { return entries_kept_; }

    // Writes what a node's slots hold, and returns how many entries that is.
    int slot_entries(Id node, OverflowTable::Entry* entries) const;
    size_t first_block_with_slots() const { return first_with_slots_ / kBlockSize; }
    // While all slots are empty: only the nodes from this block on will have any, and none
    // if the cache is lean.
    void give_slots_from(size_t block);

private:
    struct Place;
    struct Unanswered {
        uint64_t for_table;   // the slot has another window's result
        uint64_t unfinished;  // the slot is vacant or claimed
    };

    Unanswered read_slots(const Lookup& lookup);
    uint64_t claim_slots(const Lookup& lookup, uint64_t wanted, Missing& missing);
    void claim_in_table(const Lookup& lookup, size_t i, uint64_t hash, Missing& missing);
    Place place_of(const Quad& window) const;
    bool has_slot(Id key, const Quad& window) const;
    bool put_in_slot(const Quad& window, Cached result);
    template <class Update>
    void empty_slots(size_t first_block, size_t last_block, Update update);

    Arena& arena_;
    Id main_key_ = kEmpty, first_with_slots_ = kReservedIds;
    bool lean_ = false;
    alignas(64) std::atomic<size_t> entries_kept_{0};
};

// What a collector's note on a square says if the square does not survive. Else it is the new id.
constexpr Id kDropped = 1;

}  // namespace hashlife
