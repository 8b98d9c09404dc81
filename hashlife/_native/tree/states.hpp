// Squares whose cells have many states, and so are patches of bits; see kernel/patches.hpp.
// Each operation costs by the distinct nodes that it meets.
#pragma once

#include <array>

#include "kernel/patches.hpp"
#include "store/mutator.hpp"

namespace hashlife {

// The same cells in patches of another size, each with the state that `new_states` gives for its
// own. State 0 stays 0. Both squares are above a leaf.
Square recode(Mutator& mutator, Square square, Patches from, Patches to,
              const std::array<uint8_t, 256>& new_states);

// The cells in each state but 0. The level is at most kMaxWordLevel.
std::array<unsigned __int128, 256> count_states(Mutator& mutator, Square square, Patches patches);

}  // namespace hashlife
