// Which of the 512 states of a 3x3 block occur in a pattern. Only those entries of a rule's table
// matter to its next generation.
#pragma once

#include <array>

#include "store/mutator.hpp"

namespace hashlife {

// A bit for each block, numbered as in a rule's table: NW is the highest bit, and SE the lowest.
using Neighbourhoods = std::array<uint8_t, 64>;

// On a plane that holds only this square. It costs by the distinct nodes.
Neighbourhoods neighbourhoods_in(Mutator& mutator, Square square);

}  // namespace hashlife
