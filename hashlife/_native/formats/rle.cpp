#include "formats/rle.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "formats/spaces.hpp"
#include "tree/builder.hpp"
#include "tree/readout.hpp"

namespace hashlife {
namespace {

constexpr int kLetters = 24;  // `A` to `X`; each prefix from `p` on adds this many
constexpr int kNoTag = -1;

bool is_letter(char character) { return character >= 'A' && character <= 'X'; }

// The two kinds of tags. Each has `state`, which reads the tag at `at` and leaves `at` on its last
// character, `add_run` and `finish`.
class TwoStateCells {
public:
    explicit TwoStateCells(Mutator& mutator) : builder_(mutator) {}

    int state(std::string_view text, size_t& at) const {
        return text[at] == 'o' ? 1 : text[at] == 'b' ? 0 : kNoTag;
    }

    void add_run(uint64_t x, uint64_t y, uint64_t length, int) { builder_.add_run(x, y, length); }

    RleRead finish() { return {builder_.finish()}; }

private:
    Builder builder_;
};

class MultiStateCells {
public:
    MultiStateCells(Mutator& mutator, int states, Patches patches)
        : states_(states),
          patches_(patches),
          short_runs_(mutator),
          long_runs_(std::bit_width(unsigned(states - 1)), Builder(mutator)) {}

    int state(std::string_view text, size_t& at) const {
        const char tag = text[at];
        if (is_letter(tag)) return checked(tag - 'A' + 1);
        if (tag == '.' || tag == 'b') return 0;
        if (tag < 'o' || tag > 'y') return kNoTag;
        // A mail program may break a line after a prefix. With no letter, a prefix is state 1.
        size_t next = at + 1;
        while (next < text.size() && is_space(text[next])) ++next;
        if (tag == 'o' || next == text.size() || !is_letter(text[next])) return 1;
        at = next;
        return checked((tag - 'p' + 1) * kLetters + text[at] - 'A' + 1);
    }

    void add_run(uint64_t x, uint64_t y, uint64_t length, unsigned state) {
        if (length > kLongestShortRun) {
            for (; state; state &= state - 1)
                long_runs_[std::countr_zero(state)].add_run(x, y, length);
            return;
        }
        const int level = patches_.level, side_log2 = kLeafLevel - level;
        for (const uint64_t end = x + length; x < end; ++x) {
            if (x >> side_log2 != column_ || y != y_) flush(), column_ = x >> side_log2, y_ = y;
            patches_.set(row_, int(x - (column_ << side_log2)), 0, uint8_t(state));
        }
    }

    RleRead finish() {
        flush();
        RleRead read{short_runs_.finish()};
        for (Builder& builder : long_runs_) read.long_runs.push_back(builder.finish());
        return read;
    }

private:
    // A short run is set cell by cell. A long one must cost only its logarithm, which Builder
    // offers for solid lines of bits but not for patches.
    static constexpr uint64_t kLongestShortRun = 64;

    int checked(int state) const { return state < states_ ? state : kNoTag; }

    void flush() {
        for (int row = 0; row < 2; ++row) {
            if (const uint32_t bits = std::exchange(row_.row(row), 0))
                short_runs_.add_word(column_, (y_ << patches_.level) + row, bits);
        }
    }

    int states_;
    Patches patches_;
    Builder short_runs_;
    std::vector<Builder> long_runs_;  // one for each bit of the state
    Leaf row_{};  // its top row of cells gathers those of row `y_` that lie in the leaf `column_`
    uint64_t column_ = 0, y_ = 0;
};

template <class Cells>
RleRead read_items(Mutator& mutator, std::string_view text, Cells cells) {
    constexpr size_t kBytesPerSafepoint = 4096;
    uint64_t x = 0, y = 0, count = 0;
    size_t item_start = 0, next_safepoint = 0;
    bool counted = false;
    for (size_t at = 0; at < text.size(); ++at) {
        if (at >= next_safepoint) {
            mutator.call.fraction_done = double(at) / double(text.size());
            mutator.safepoint();
            next_safepoint = at + kBytesPerSafepoint;
        }
        const char character = text[at];
        if (character >= '0' && character <= '9') {
            count = count * 10 + (character - '0');
            counted = true;
            if (count > kMaxRleCount) break;
            continue;
        }
        const int state = character == '$' ? 0 : cells.state(text, at);
        if (state != kNoTag) {
            count += !counted;
            if (count == 0) break;
            if (state > 0) cells.add_run(x, y, count, state);
            x += count;
            if (character == '$') x = 0, y += count;
            count = 0, counted = false;
        } else if (!is_space(character)) {
            break;
        }
        if (!counted) item_start = at + 1;
    }
    RleRead read = cells.finish();
    read.x = x, read.y = y, read.stop = item_start;
    return read;
}

// Puts items on lines, and never breaks a line inside one.
class ItemWriter {
public:
    void write(uint64_t count, char tag, char prefix = 0) {
        char* const item = end_;
        if (count > 1) end_ = std::to_chars(end_, std::end(line_) - 2, count).ptr;
        if (prefix) *end_++ = prefix;
        *end_++ = tag;
        if (end_ > line_ + kLineLength) {
            text_.add_line(line_, item);
            end_ = std::copy(item, end_, line_);
        }
    }

    void write_state(uint64_t count, int state) {
        if (state == 0) return write(count, '.');
        const int prefix = (state - 1) / kLetters;
        write(count, char('A' + (state - 1) % kLetters), char(prefix ? 'p' + prefix - 1 : 0));
    }

    PagedText finish() {
        write(1, '!');
        text_.add_line(line_, end_);
        return std::move(text_);
    }

private:
    static constexpr size_t kLineLength = 70;

    PagedText text_;
    char line_[kLineLength + 32];
    char* end_ = line_;
};

// `write_run(writer, count, state)` spells a run.
template <class WriteRun>
PagedText write_items(Mutator& mutator, Square edges, Patches patches, uint64_t left, uint64_t top,
                      WriteRun write_run) {
    ItemWriter writer;
    uint64_t x = left, y = top;
    int state = 0;
    StateReader(mutator, patches, [&](uint64_t edge_x, uint64_t edge_y, uint8_t change) {
        if (edge_y > y) writer.write(edge_y - std::exchange(y, edge_y), '$'), x = left;
        if (edge_x > x) write_run(writer, edge_x - std::exchange(x, edge_x), state);
        state ^= change;
    }).read(edges);
    return writer.finish();
}

}  // namespace

RleRead read_rle(Mutator& mutator, std::string_view text) {
    return read_items(mutator, text, TwoStateCells(mutator));
}

RleRead read_state_rle(Mutator& mutator, std::string_view text, int states, Patches patches) {
    return read_items(mutator, text, MultiStateCells(mutator, states, patches));
}

PagedText write_rle(Mutator& mutator, Square edges, Patches patches, uint64_t left, uint64_t top) {
    const auto two_states = [](ItemWriter& writer, uint64_t count, int state) {
        writer.write(count, state ? 'o' : 'b');
    };
    const auto more_states = [](ItemWriter& writer, uint64_t count, int state) {
        writer.write_state(count, state);
    };
    return patches.level == 0 ? write_items(mutator, edges, patches, left, top, two_states)
                              : write_items(mutator, edges, patches, left, top, more_states);
}

}  // namespace hashlife
