// Finding the ships that are about to crash.
//
// A group of cells is a ship in flight when it is a phase of a spaceship, it touches no other cell,
// and one of two things holds:
//
// 1. It runs for a period in company just as it does alone. Then `claim_objects` claims it.
// 2. All that it is about to meet is itself an object, as in a synthesis or in front of an eater.
//    A glider-shaped spark in the middle of a reaction is about to meet something else.
//
// This file finds the second sort. It knows a small ship by its shape, takes away the objects round
// it, and sees whether the ship now flies for a period in the company of what is left.
#pragma once

#include "analysis/separation_claims.hpp"

namespace hashlife {

// The answer for a ship depends on no cell that is farther than this from the ship's box.
constexpr int64_t kCrashMargin = 41;

// Adds to `ships`, which are of the first sort, those of the second sort that are near the core.
void add_ships_about_to_crash(Mutator& mutator, const BlockRule& rule, const Cells& cells,
                              const Search& search, List<Cells>& ships);

}  // namespace hashlife
