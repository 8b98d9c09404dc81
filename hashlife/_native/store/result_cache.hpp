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
// Nodes and slots have no room for a key, so they hold only the full steps of one rule, the main
// rule. Other rules, partial steps and windows of leaves go straight to the table.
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
    ResultCache(Arena& arena, size_t max_table_bytes) : table(max_table_bytes), arena_(arena) {}

    OverflowTable table;

    // The key of the main rule's full step. Only maintenance changes it.
    Id main_key() const { return main_key_; }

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

    // The collector calls this on each node that survives, to give its results their new ids. Those
    // that involve a square which does not survive are dropped, and so are all claims.
    void renumber(Id node);
    void forget(Id node);
    // Then, once the nodes have moved, this does the same for the table, and resizes it.
    Maintenance renumber_table(const size_t& table_bytes);

    // Only resizes the table.
    Maintenance resize_table(const size_t& table_bytes);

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
    Maintenance move_stray_slots(Maintenance first);

    Arena& arena_;
    Id main_key_ = kEmpty;
};

// What a collector's note on a square says if the square does not survive. Else it is the new id.
constexpr Id kDropped = 1;

}  // namespace hashlife
