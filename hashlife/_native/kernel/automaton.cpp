#include "kernel/automaton.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/kernel.hpp"

namespace hashlife {
namespace {

class VerdictAutomaton final : public Automaton {
public:
    explicit VerdictAutomaton(std::vector<VerdictRule> rules)
        : Automaton(1, int(rules.size())), rules_(std::move(rules)) {}

    void step(const Sweep& sweep, int turn, void*) const override {
        current_kernel().bytes.by_verdict(sweep, rules_[turn]);
    }

private:
    const std::vector<VerdictRule> rules_;
};

// `Function` gives the next state from the 3x3 block. It may be slow, since its answers are cached.
template <class Function>
class CachedAutomaton final : public Automaton {
public:
    CachedAutomaton(Function function, const std::vector<int>& cells)
        : Automaton(1, 1), function_(std::move(function)) {
        for (const int cell : cells) rule_.sees[cell] = 0xff;
    }

    void step(const Sweep& sweep, int, void*) const override {
        current_kernel().bytes.by_cache(sweep, rule_);
    }

private:
    static uint8_t compute(const void* function, const uint8_t* block) {
        return (*static_cast<const Function*>(function))(block);
    }

    const Function function_;
    std::vector<uint64_t> cache_ = std::vector<uint64_t>(1 << CachedRule::kCacheBits);
    CachedRule rule_{compute, &function_, cache_.data(), {}};
};

class ListedAutomaton final : public Automaton {
public:
    template <class Function>
    ListedAutomaton(const Function& function, int states) : Automaton(1, 1) {
        for (size_t number = 0; number < sizeof listing_; ++number) {
            uint8_t block[9] = {};
            size_t digits = number;
            for (const int cell : {4, 5, 3, 7, 1}) {
                block[cell] =
                    uint8_t(std::exchange(digits, digits / kListedStates) % kListedStates);
            }
            if (*std::max_element(block, block + 9) < states) listing_[number] = function(block);
        }
    }

    void step(const Sweep& sweep, int, void*) const override {
        current_kernel().bytes.by_listing(sweep, listing_);
    }

private:
    uint8_t
        listing_[kListedStates * kListedStates * kListedStates * kListedStates * kListedStates]{};
};

template <class Function>
std::unique_ptr<Automaton> automaton_of(Function function, int states,
                                        const std::vector<int>& cells) {
    const auto is_corner = [](int cell) { return cell % 2 == 0 && cell != 4; };
    if (states <= kListedStates && std::none_of(cells.begin(), cells.end(), is_corner)) {
        return std::make_unique<ListedAutomaton>(function, states);
    }
    return std::make_unique<CachedAutomaton<Function>>(std::move(function), cells);
}

// Finds the first transition of a table that matches a block, trying 64 at a time. For each input
// and each state there is a row of bits, which says which transitions accept that state there.
class FirstMatch {
public:
    FirstMatch(int states, std::vector<int> cells, std::span<const uint8_t> sets,
               std::span<const uint32_t> inputs, std::span<const uint8_t> results)
        : states_(states),
          words_((results.size() + 63) / 64),
          cells_(std::move(cells)),
          results_(results.begin(), results.end()),
          matches_(cells_.size() * states * words_) {
        // Consecutive transitions mostly use the same sets of states. So for each 64 of them we
        // first gather the users of each set, and then go through that set's states only once.
        std::vector<uint64_t> users(sets.size() / 32);
        for (size_t input = 0; input < cells_.size(); ++input) {
            const auto set_of = [&](size_t number) {
                return inputs[number * cells_.size() + input];
            };
            for (size_t word = 0; word < words_; ++word) {
                const size_t first = 64 * word, last = std::min(first + 64, results.size());
                for (size_t at = first; at < last; ++at)
                    users[set_of(at)] |= uint64_t(1) << at % 64;
                for (size_t at = first; at < last; ++at) {
                    const uint64_t bits = std::exchange(users[set_of(at)], 0);
                    for (int state = 0; bits && state < states; ++state) {
                        const bool member = sets[32 * set_of(at) + state / 8] >> state % 8 & 1;
                        if (member) matches_[row(input, state) + word] |= bits;
                    }
                }
            }
        }
    }

    uint8_t operator()(const uint8_t* block) const {
        const uint64_t* rows[9];
        for (size_t input = 0; input < cells_.size(); ++input) {
            rows[input] = matches_.data() + row(input, block[cells_[input]]);
        }
        for (size_t word = 0; word < words_; ++word) {
            uint64_t left = ~uint64_t(0);
            for (size_t input = 0; input < cells_.size() && left; ++input)
                left &= rows[input][word];
            if (left) return results_[64 * word + std::countr_zero(left)];
        }
        return block[4];
    }

private:
    size_t row(size_t input, int state) const { return (input * states_ + state) * words_; }

    size_t states_, words_;
    std::vector<int> cells_;
    std::vector<uint8_t> results_;
    std::vector<uint64_t> matches_;
};

struct TreeWalk {
    size_t states;
    std::vector<int> cells;
    std::vector<uint32_t> entries;

    uint8_t operator()(const uint8_t* block) const {
        size_t entry = entries.size() / states - 1;
        for (const int cell : cells) entry = entries[entry * states + block[cell]];
        return uint8_t(entry);
    }
};

// Super. Odd states are alive. The states are otherwise only marks for people to read, except for
// 6, a boundary that kills its neighbours. docs/rules.md has the same steps in words.
struct SuperMarks {
    std::vector<uint8_t> table;
    int neighbours;

    template <class... States>
    static constexpr uint32_t among(States... states) {
        return ((1u << states) | ...);
    }

    uint8_t operator()(const uint8_t* block) const {
        const uint8_t state = block[4];
        uint32_t index = 0, beside = 0;  // the neighbourhood's number, and the set of its states
        for (int cell = 0; cell < 9; ++cell) {
            index = index << 1 | (block[cell] & 1);
            if (neighbours >> (8 - cell) & 1) beside |= 1u << block[cell];
        }
        const bool alive_next = table[index / 8] >> index % 8 & 1, walled = beside & among(6);
        const uint32_t parents = beside & 0xaaaaaaaa;
        if (state == 6) return 6;
        if (walled && (state == 7 || state == 8 || state >= 13)) return 0;
        if (state % 2) return alive_next && !walled ? state : after_death(state);
        return alive_next ? after_birth(state, parents) : unborn(state, beside, parents != 0);
    }

    static uint8_t after_death(uint8_t state) {
        return state == 5 ? 4 : state <= 11 ? state + 1 : 0;
    }

    static uint8_t after_birth(uint8_t state, uint32_t parents) {
        if (state == 4 || state == 8) return state - 1;
        if (!parents) return 1;
        const int greatest = std::bit_width(parents) - 1;
        const uint32_t others = parents ^ among(greatest);
        const bool inherits = others == 0          ? greatest >= 9
                              : others == among(3) ? greatest >= 13
                                                   : others == among(7) && greatest <= 11;
        return uint8_t(inherits ? greatest : parents & among(1, 3, 5, 9, 11) ? 1 : 13);
    }

    static uint8_t unborn(uint8_t state, uint32_t beside, bool beside_life) {
        if (state == 14) return 0;
        if (state == 16 && (beside_life || beside & among(14))) return 14;
        if (state == 24 && (beside_life || beside & among(14, 18))) return 18;
        if (state == 18 && beside & among(22)) return 22;
        if (state == 20 && beside & among(18)) return 18;
        if (state == 22 && beside & among(20)) return 20;
        return state;
    }
};

class CountingAutomaton final : public Automaton {
public:
    explicit CountingAutomaton(CountingData data)
        : Automaton(data.range, int(data.turns.size()), true), data_(std::move(data)) {
        const bool weighs_high_states = data_.state_weights.size() > 15;
        data_.state_weights.resize(256);
        const int heaviest = std::max<int>(
            *std::max_element(data_.state_weights.begin(), data_.state_weights.end()), 1);
        for (const CountingRule::Term& term : data_.terms) {
            if (groups_.empty() || groups_.back().weight != term.weight ||
                groups_.back().size == 255 / heaviest) {
                groups_.push_back({0, term.weight});
            }
            ++groups_.back().size;
        }
        for (const auto& intervals : data_.turns) {
            rules_.push_back({data_.state_weights.data(), data_.directions.data(),
                              data_.terms.data(), groups_.data(), intervals.data(),
                              data_.directions.size(), data_.terms.size(), groups_.size(),
                              intervals.size(), size_t(range), data_.states, weighs_high_states,
                              data_.span <= 0xffff});
        }
    }

    void step(const Sweep& sweep, int turn, void* sums) const override {
        current_kernel().bytes.by_counting(sweep, rules_[turn], sums);
    }

private:
    CountingData data_;
    std::vector<CountingRule::Group> groups_;
    std::vector<CountingRule> rules_;
};

}  // namespace

std::unique_ptr<Automaton> verdict_automaton(std::vector<VerdictRule> turns) {
    return std::make_unique<VerdictAutomaton>(std::move(turns));
}

std::unique_ptr<Automaton> table_automaton(int states, std::vector<int> cells,
                                           std::span<const uint8_t> sets,
                                           std::span<const uint32_t> inputs,
                                           std::span<const uint8_t> results) {
    return automaton_of(FirstMatch(states, cells, sets, inputs, results), states, cells);
}

std::unique_ptr<Automaton> tree_automaton(int states, std::vector<int> cells,
                                          std::span<const uint32_t> entries) {
    return automaton_of(TreeWalk{size_t(states), cells, {entries.begin(), entries.end()}}, states,
                        cells);
}

std::unique_ptr<Automaton> super_automaton(std::span<const uint8_t> table, int neighbours) {
    return std::make_unique<CachedAutomaton<SuperMarks>>(
        SuperMarks{{table.begin(), table.end()}, neighbours},
        std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8});
}

std::unique_ptr<Automaton> counting_automaton(CountingData data) {
    return std::make_unique<CountingAutomaton>(std::move(data));
}

// The memory holds `extra`, `cells`, `earlier`, `spare_` and the table of sums, in that order.
size_t CellArray::bytes_for(const Automaton& automaton, size_t width, size_t height) {
    const size_t sums = automaton.needs_sums ? sum_table_size(width, height) * sizeof(uint32_t) : 0;
    return Sweep::kPadding + 4 * padded(width * height) + sums;
}

CellArray::CellArray(const Automaton& automaton, size_t width, size_t height, void* memory,
                     Safepoint safepoint)
    : width(width),
      height(height),
      extra(static_cast<uint8_t*>(memory) + Sweep::kPadding),
      cells(extra + padded(size())),
      earlier(cells + padded(size())),
      automaton_(automaton),
      spare_(earlier + padded(size())),
      sums_(spare_ + padded(size())),
      safepoint_(safepoint) {}

}  // namespace hashlife
