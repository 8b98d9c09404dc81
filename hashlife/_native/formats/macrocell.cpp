// The file has squares that are smaller than our leaves, so those are kept here, outside the store.
// Levels in this file count bits, as the store's do. Where a cell is a patch of several bits, the
// level that a line states is less by the patch's.
#include "formats/macrocell.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "formats/spaces.hpp"
#include "tree/memo.hpp"

namespace hashlife {
namespace {

constexpr int kWordLevel = 3;  // a square up to this level is one word, a byte to each row
constexpr int kMaxPatchLevel = 2;

constexpr auto kDrawnRows = [] {
    std::array<std::array<char, 8>, 256> rows{};
    for (int bits = 0; bits < 256; ++bits) {
        for (int x = 0; x < 8; ++x) rows[bits][x] = ".*"[bits >> x & 1];
    }
    return rows;
}();

std::string_view stripped(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

bool is_heading(std::string_view line) {
    return line.starts_with("[M2]") || line.starts_with("[m2]");
}

class Reader {
public:
    Reader(Mutator& mutator, Patches patches) : mutator_(mutator), patches_(patches) {}

    MacrocellRead read(std::string_view text) {
        for (size_t end; offset_ < text.size(); offset_ = end + 1) {
            end = std::min(text.find('\n', offset_), text.size());
            const std::string_view line = stripped(text.substr(offset_, end - offset_));
            mutator_.call.fraction_done.store(double(end) / double(text.size()),
                                              std::memory_order_relaxed);
            mutator_.safepoint();
            if (line.empty() || line[0] == '#' || is_heading(line)) continue;
            const bool drawn = line[0] == '.' || line[0] == '*' || line[0] == '$';
            lines_.push_back(drawn && patches_.level == 0 ? read_drawing(line) : read_node(line));
            last_offset_ = offset_;
        }
        // A file that is cut short has nodes that the last one doesn't reach. Lines refer only
        // backward, so it is enough to check that something refers to each.
        for (size_t number = 1; number + 1 < lines_.size(); ++number) {
            if (!lines_[number].used)
                throw MacrocellError{MacrocellError::unreachable, last_offset_};
        }
        const Line& root = lines_.back();
        const int root_level = std::max(root.level - patches_.level, 0);
        if (root.level > kLeafLevel) return {{Id(root.value), root.level}, root_level, states_};
        Leaf leaf{};
        if (root.level < kLeafLevel) paint(root, 0, 0, leaf);
        const Id corner = root.level < kLeafLevel ? mutator_.intern(leaf) : Id(root.value);
        return {
            {mutator_.join({corner, kEmpty, kEmpty, kEmpty}), kLeafLevel + 1}, root_level, states_};
    }

private:
    // Up to kWordLevel, `value` is the square's bits. At level 4 it is an index into `sixteens_`,
    // and above that an id.
    struct Line {
        uint64_t value = 0;
        int level = 0;
        bool used = false;
    };

    [[noreturn]] void fail(MacrocellError::Cause cause) const {
        throw MacrocellError{cause, offset_};
    }

    Line read_drawing(std::string_view line) const {
        uint64_t cells = 0, x = 0, y = 0;
        bool stray = false, outside = false;
        for (const char character : line) {  // without branches, which a soup would mispredict
            const bool alive = character == '*', row_end = character == '$';
            stray |= !(alive | row_end | (character == '.'));
            outside |= (y >= 8) | (x >= 8u + row_end);
            cells |= uint64_t(alive) << (8 * y + x) % 64;
            y += row_end;
            x = (x + 1) & (uint64_t(row_end) - 1);
        }
        if (stray) fail(MacrocellError::syntax);
        if (outside) fail(MacrocellError::leaf);
        return {cells, kWordLevel};
    }

    uint64_t take_number(std::string_view& line, MacrocellError::Cause if_huge) const {
        while (!line.empty() && is_space(line.front())) line.remove_prefix(1);
        uint64_t number = 0;
        const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
        if (error == std::errc::result_out_of_range) fail(if_huge);
        if (error != std::errc()) fail(MacrocellError::syntax);
        line.remove_prefix(end - line.data());
        return number;
    }

    Line read_node(std::string_view line) {
        const uint64_t level = take_number(line, MacrocellError::level);
        uint64_t numbers[4];
        for (uint64_t& number : numbers)
            number = take_number(line, MacrocellError::forward_reference);
        if (!line.empty() || level == 0) fail(MacrocellError::syntax);
        if (level > kMaxLevel - 8 - kMaxPatchLevel) fail(MacrocellError::level);

        const int bit_level = int(level) + patches_.level;
        std::array<Line, 4> parts;
        for (int i = 0; i < 4; ++i)
            parts[i] = level == 1 ? cell(numbers[i]) : child(numbers[i], bit_level);
        return {join(bit_level, parts), bit_level};
    }

    Line cell(uint64_t state) {
        if (state >= states_.size()) fail(MacrocellError::state);
        states_.set(state);
        Leaf leaf{};
        patches_.set(leaf, 0, 0, uint8_t(state % (1 << (1 << patches_.level * 2))));
        return {leaf.row(0) | leaf.row(1) << 8};
    }

    Line child(uint64_t number, int parent_level) {
        if (number >= lines_.size()) fail(MacrocellError::forward_reference);
        if (number > 0 && lines_[number].level != parent_level - 1)
            fail(MacrocellError::child_level);
        lines_[number].used = true;
        return lines_[number];
    }

    uint64_t join(int level, const std::array<Line, 4>& parts) {
        const auto [nw, ne, sw, se] =
            std::array{parts[0].value, parts[1].value, parts[2].value, parts[3].value};
        if (level > kLeafLevel) return mutator_.join({Id(nw), Id(ne), Id(sw), Id(se)});
        const int half = 1 << (level - 1);
        if (level <= kWordLevel) return nw | ne << half | sw << 8 * half | se << 9 * half;
        if (level < kLeafLevel) {
            sixteens_.push_back({nw, ne, sw, se});
            return sixteens_.size() - 1;
        }
        Leaf leaf{};
        for (int i = 0; i < 4; ++i) paint(parts[i], i % 2 * half, i / 2 * half, leaf);
        return mutator_.intern(leaf);
    }

    void paint(const Line& line, int left, int top, Leaf& leaf) const {
        if (line.level > kWordLevel) {
            for (int i = 0; i < 4; ++i)
                paint({sixteens_[line.value][i]}, left + i % 2 * 8, top + i / 2 * 8, leaf);
        } else {
            for (int y = 0; y < 8; ++y)
                leaf.row(top + y) |= uint32_t(line.value >> 8 * y & 0xff) << left;
        }
    }

    Mutator& mutator_;
    Patches patches_;
    std::vector<Line> lines_{1};  // number 0 is empty
    std::vector<std::array<uint64_t, 4>> sixteens_;
    std::bitset<256> states_;
    size_t offset_ = 0, last_offset_ = 0;
};

// The line already written for each square. It is split into shards because growing one table of
// millions of entries would keep Ctrl-C waiting.
template <class Key>
class LineNumbers {
public:
    template <class Write>
    uint32_t get(const Key& key, Write write) {
        return shard_for(key).get(key, write);
    }

    void expect(const Key& key) { shard_for(key).expect(key); }

private:
    auto& shard_for(const Key& key) { return shards_[(hash_of(key) >> 23) % shards_.size()]; }

    std::array<Memo<Key, uint32_t>, 16> shards_;
};

// Each function returns the number of the line for its square, which it writes the first time.
// The order of the lines must not change: the digests in saved checkpoints follow it.
class Writer {
public:
    // With no `patches`, it writes the two-state form.
    Writer(Mutator& mutator, std::optional<Patches> patches)
        : mutator_(mutator), drawn_(!patches), patches_(patches.value_or(Patches{0})) {}

    PagedText text;

    uint32_t write(Id id, int level) {
        if (id == kEmpty) return 0;
        return squares_.get(id, [&] {
            mutator_.safepoint();
            if (level == kLeafLevel) return write_leaf(mutator_.leaf(id));
            const Quad& quad = mutator_.quad(id);
            return write_node(level, {write(quad.nw, level - 1), write(quad.ne, level - 1),
                                      write(quad.sw, level - 1), write(quad.se, level - 1)});
        });
    }

private:
    [[gnu::noinline]] uint32_t write_leaf(const Leaf& leaf) {
        uint64_t eights[4][4] = {};  // by row and column
        for (int y = 0; y < kLeafSide; ++y) {
            for (int x = 0; x < 4; ++x) {
                eights[y / 8][x] |= uint64_t(leaf.row(y) >> 8 * x & 0xff) << y % 8 * 8;
            }
        }
        for (const auto& row : eights) {
            for (uint64_t cells : row) eights_.expect(cells);
        }
        const auto eight = [&](int x, int y) {
            const uint64_t cells = eights[y][x];
            const auto write = [&] {
                return drawn_ ? write_drawing(cells) : write_quarters(cells, kWordLevel);
            };
            return cells ? eights_.get(cells, write) : 0;
        };
        const auto quarters = [&](int x, int y) {
            const Quad parts{eight(x, y), eight(x + 1, y), eight(x, y + 1), eight(x + 1, y + 1)};
            sixteens_.expect(parts);
            return parts;
        };
        const auto sixteen = [&](const Quad& parts) {
            return parts.empty() ? 0 : sixteens_.get(parts, [&] { return write_node(4, parts); });
        };
        const Quad nw = quarters(0, 0), ne = quarters(2, 0), sw = quarters(0, 2),
                   se = quarters(2, 2);
        return write_node(kLeafLevel, {sixteen(nw), sixteen(ne), sixteen(sw), sixteen(se)});
    }

    uint32_t write_drawing(uint64_t cells) {
        char line[80], *end = line;
        for (; cells; cells >>= 8) {
            std::copy_n(kDrawnRows[cells & 0xff].data(), 8, end);
            end += std::bit_width(cells & 0xff);
            *end++ = '$';
        }
        return add_line(line, end);
    }

    // In the multi-state form, a square that fits a word is halved until its quarters are cells.
    [[gnu::noinline]] uint32_t write_quarters(uint64_t bits, int level) {
        const int half = 1 << (level - 1);
        const uint64_t mask = 0x01010101 * ((1u << half) - 1) & ((uint64_t(1) << 8 * half) - 1);
        const auto quarter = [&](int x, int y) -> uint32_t {
            const uint64_t part = bits >> (x + 8 * y) * half & mask;
            if (part == 0) return 0;
            if (level - 1 == patches_.level) return state_of(part);
            return smaller_[level - 2].get(part, [&] { return write_quarters(part, level - 1); });
        };
        return write_node(level, {quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)});
    }

    uint8_t state_of(uint64_t patch) const {
        Leaf leaf{};
        leaf.row(0) = patch & 0xff, leaf.row(1) = patch >> 8 & 0xff;
        return patches_.get(leaf, 0, 0);
    }

    [[gnu::noinline]] uint32_t write_node(int level, const Quad& numbers) {
        char line[80], *end = std::to_chars(line, line + 10, level - patches_.level).ptr;
        for (uint32_t number : numbers.ids()) {
            *end++ = ' ';
            end = std::to_chars(end, end + 10, number).ptr;
        }
        return add_line(line, end);
    }

    uint32_t add_line(const char* start, const char* end) {
        text.add_line(start, end);
        return ++lines_;
    }

    Mutator& mutator_;
    bool drawn_;
    Patches patches_;
    LineNumbers<uint64_t> squares_, eights_;
    Memo<uint64_t, uint32_t> smaller_[2];  // the squares of levels 1 and 2
    LineNumbers<Quad> sixteens_;
    uint32_t lines_ = 0;
};

}  // namespace

MacrocellRead read_macrocell(Mutator& mutator, std::string_view text, Patches patches) {
    return Reader(mutator, patches).read(text);
}

PagedText write_macrocell(Mutator& mutator, Square square) {
    Writer writer(mutator, std::nullopt);
    writer.write(square.id, square.level);
    return std::move(writer.text);
}

PagedText write_state_macrocell(Mutator& mutator, Square square, Patches patches) {
    Writer writer(mutator, patches);
    writer.write(square.id, square.level);
    return std::move(writer.text);
}

}  // namespace hashlife
