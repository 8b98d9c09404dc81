#include "analysis/envelope.hpp"

#include <algorithm>

#include "tree/memo.hpp"

namespace hashlife {
namespace {

// What the centre of a window becomes, and every cell that is alive there on the way.
struct Trace {
    Id last = kEmpty, visited = kEmpty;
};

struct TooManyResults {};

constexpr size_t kBytesPerResult = 96;  // in a table that is from a quarter to half full

// The part of the whole call's progress that one window stands for.
struct ProgressShare {
    double start, size;

    // A window is made of nine smaller ones, and then four.
    ProgressShare part(int place) const { return {start + size * place / 13, size / 13}; }
};

class Tracer {
public:
    Tracer(Mutator& mutator, const Rule& rule, BigNumber generations, size_t max_results)
        : mutator_(mutator), rule_(rule), generations_(generations), room_(max_results) {}

    // Runs a window for its full step, or else for the generations modulo that step.
    Trace run(const Quad& window, int level, bool full, ProgressShare share) {
        if (window.empty()) return {};
        return (full ? full_steps_ : partial_steps_).get(window, [&] {
            count_result();
            if (share.size > 1e-6) mutator_.call.fraction_done = share.start;
            return level == rule_.base_level ? run_base(window, full)
                                             : run_halves(window, level, full, share);
        });
    }

private:
    Trace run_halves(const Quad& window, int level, bool full, ProgressShare share) {
        const bool has_first_half =
            full || generations_.bit(level - 1 - rule_.base_level + rule_.base_step_log2);
        Trace nine[3][3];
        for (int place = 0; place < 9; ++place) {
            const Quad part = part_at(window, place % 3, place / 3);
            nine[place / 3][place % 3] = has_first_half
                                             ? run(part, level - 1, true, share.part(place))
                                             : Trace{centre(part, level - 1), kEmpty};
        }
        Id last[4], visited[4];
        for (int place = 0; place < 4; ++place) {
            const int x = place % 2, y = place / 2;
            const auto quad_of = [&](Id Trace::* field) {
                return Quad{nine[y][x].*field, nine[y][x + 1].*field, nine[y + 1][x].*field,
                            nine[y + 1][x + 1].*field};
            };
            const Trace second = run(quad_of(&Trace::last), level - 1, full, share.part(9 + place));
            last[place] = second.last;
            visited[place] =
                unite(centre(quad_of(&Trace::visited), level - 1), second.visited, level - 2);
        }
        return {mutator_.join({last[0], last[1], last[2], last[3]}),
                mutator_.join({visited[0], visited[1], visited[2], visited[3]})};
    }

    // A rule gives only the last generation of a run, so ask it for runs of every length.
    Trace run_base(const Quad& window, bool full) {
        const int count =
            full ? 1 << rule_.base_step_log2 : generations_.low_bits(rule_.base_step_log2);
        if (count == 0) return {centre(window, rule_.base_level), kEmpty};
        return rule_.base_level == kLeafLevel + 1 ? trace_leaf(window, count)
                                                  : trace_node(window, count);
    }

    [[gnu::noinline]] Trace trace_leaf(const Quad& window, int count) {
        Leaf last{}, visited{};
        for (int generations = 1; generations <= count; ++generations) {
            const Mutator::Scratch result(mutator_, 1);
            rule_.run_base(mutator_, {&window, 1}, generations, result.data(), workspace_);
            last = mutator_.leaf(*result.data());
            for (int y = 0; y < kLeafSide; ++y) visited.words[y] |= last.words[y];
        }
        return {mutator_.intern(last), mutator_.intern(visited)};
    }

    // For a rule of long range, whose base case gives more than a leaf.
    [[gnu::noinline]] Trace trace_node(const Quad& window, int count) {
        const int level = rule_.base_level - 1;
        const auto run_rule = [&](int generations) {
            const Mutator::Scratch result(mutator_, 1);
            rule_.run_base(mutator_, {&window, 1}, generations, result.data(), workspace_);
            return Handle(Square{*result.data(), level});
        };
        Trace trace;
        for (int generations = 1; generations <= count; ++generations) {
            const Handle result = run_rule(generations);
            const Quad quarters = mutator_.quad(result.square().id);
            trace.last = mutator_.join(quarters);  // the same node, now rooted until the call ends
            trace.visited = unite(trace.visited, trace.last, level);
        }
        return trace;
    }

    // The 2x2 block that starts at (column, row) among the 4x4 grandchildren of a window.
    Quad part_at(const Quad& window, int column, int row) const {
        const auto at = [&](int x, int y) {
            return mutator_.quad(window.ids()[y / 2 * 2 + x / 2]).ids()[y % 2 * 2 + x % 2];
        };
        return {at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)};
    }

    [[gnu::noinline]] Id centre(const Quad& window, int level) {
        if (window.empty()) return kEmpty;
        if (level > kLeafLevel + 1) return mutator_.join(part_at(window, 1, 1));
        constexpr int half = kLeafSide / 2;
        Leaf leaf;
        for (int y = 0; y < kLeafSide; ++y) {
            const int row = (y + half) % kLeafSide;
            leaf.row(y) = mutator_.leaf(y < half ? window.nw : window.sw).row(row) >> half |
                          mutator_.leaf(y < half ? window.ne : window.se).row(row) << half;
        }
        return mutator_.intern(leaf);
    }

    // Unlike `combine`, this keeps its memo for the whole call: most of the pairs come up again.
    Id unite(Id a, Id b, int level) {
        if (a == kEmpty || b == kEmpty || a == b) return a | b;
        if (level == kLeafLevel) return unite_leaves(a, b);
        return unions_.get(uint64_t(a) << 32 | b, [&] {
            count_result();
            const Quad p = mutator_.quad(a), q = mutator_.quad(b);
            return mutator_.join({unite(p.nw, q.nw, level - 1), unite(p.ne, q.ne, level - 1),
                                  unite(p.sw, q.sw, level - 1), unite(p.se, q.se, level - 1)});
        });
    }

    [[gnu::noinline]] Id unite_leaves(Id a, Id b) {
        Leaf leaf = mutator_.leaf(a);
        for (int y = 0; y < kLeafSide; ++y) leaf.words[y] |= mutator_.leaf(b).words[y];
        return mutator_.intern(leaf);
    }

    void count_result() {
        if (room_-- == 0) throw TooManyResults{};
        mutator_.charge(kBytesPerResult);
    }

    Mutator& mutator_;
    const Rule& rule_;
    const BigNumber generations_;
    size_t room_;  // the results that may still be added
    Workspace workspace_;
    Memo<Quad, Trace> full_steps_, partial_steps_;
    Memo<uint64_t> unions_;
};

// The window twice as wide, with the same centre.
Quad widened(Mutator& mutator, const Quad& quad) {
    return {mutator.join({kEmpty, kEmpty, kEmpty, quad.nw}),
            mutator.join({kEmpty, kEmpty, quad.ne, kEmpty}),
            mutator.join({kEmpty, quad.sw, kEmpty, kEmpty}),
            mutator.join({quad.se, kEmpty, kEmpty, kEmpty})};
}

}  // namespace

// The square fills at most the middle quarter of the window's side, and runs for under half of a
// full step. So it grows by at most an eighth each way, and stays in the middle half.
int envelope_level(Square square, const Rule& rule, BigNumber generations) {
    const int for_time = generations.bit_length() + 1 + rule.base_level - rule.base_step_log2;
    return std::max({square.level + 2, for_time, rule.base_level});
}

std::optional<Envelope> envelope(Mutator& mutator, Square square, const Rule& rule,
                                 BigNumber generations, size_t max_results) {
    const int level = envelope_level(square, rule, generations);
    Quad window = mutator.quad(square.id);
    for (; square.level < level; ++square.level) window = widened(mutator, window);
    try {
        Tracer tracer(mutator, rule, generations, max_results);
        const Trace trace = tracer.run(window, level, false, {0, 1});
        return Envelope{{trace.last, level - 1}, {trace.visited, level - 1}};
    } catch (const TooManyResults&) {
        return std::nullopt;
    }
}

}  // namespace hashlife
