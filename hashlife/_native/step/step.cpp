// A jump of the whole plane: pad the pattern with empty space, advance it, and trim the result.
#include "step/step.hpp"

#include "step/jump.hpp"
#include "step/windows.hpp"

namespace hashlife {
namespace {

Square pad(Mutator& mutator, Square square) {
    const Quad quad = mutator.quad(square.id);
    const Quad corners[4] = {{kEmpty, kEmpty, kEmpty, quad.nw},
                             {kEmpty, kEmpty, quad.ne, kEmpty},
                             {kEmpty, quad.sw, kEmpty, kEmpty},
                             {quad.se, kEmpty, kEmpty, kEmpty}};
    return {mutator.join({mutator.join(corners[0]), mutator.join(corners[1]),
                          mutator.join(corners[2]), mutator.join(corners[3])}),
            square.level + 1};
}

Square trim(Mutator& mutator, Quad quad, int level) {
    for (; level > kBaseLevel; --level) {
        const Quad inner = inner_quarters(mutator, quad);
        if (mutator.quad(quad.nw) != Quad{kEmpty, kEmpty, kEmpty, inner.nw} ||
            mutator.quad(quad.ne) != Quad{kEmpty, kEmpty, inner.ne, kEmpty} ||
            mutator.quad(quad.sw) != Quad{kEmpty, inner.sw, kEmpty, kEmpty} ||
            mutator.quad(quad.se) != Quad{inner.se, kEmpty, kEmpty, kEmpty}) {
            break;
        }
        quad = inner;
    }
    return {mutator.join(quad), level};
}

}  // namespace

// The top square must be large enough for nothing to leave its result. So the cells start in its
// central quarter, and light has time to cross at most an eighth of its side.
int levels_to_advance(Square square, const Rule& rule, BigNumber generations) {
    const int slowness = rule.base_level - rule.base_step_log2;
    return std::max(
        {square.level + 2, generations.bit_length() + slowness + 1, rule.base_level + 1});
}

Square advance(Mutator& mutator, Square square, const Rule& rule, BigNumber generations,
               int threads) {
    const int level = levels_to_advance(square, rule, generations);
    while (square.level < level) square = pad(mutator, square);
    const Mutator::Scratch result(mutator, 1);
    Jump jump(mutator, rule, generations, level, threads);
    *result.data() = jump.run(mutator, mutator.quad(square.id));
    return trim(mutator, mutator.quad(*result.data()), level - 1);
}

}  // namespace hashlife
