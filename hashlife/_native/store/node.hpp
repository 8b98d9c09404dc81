// What the store holds, and the invariants that the rest of the core relies on.
//
// A square of level k is 2^k cells on a side; x grows to the right and y downward. At level 5 it
// is a Leaf, a 32x32 bitmap. Above that it is a Node, the ids of its four quarters. A square knows
// nothing of its position.
//
// Squares are canonical: while they live, two squares of one level have the same cells exactly when
// they have the same id. Id 0 is the empty square at every level. Cells never change, and ids never
// move. A square lives as long as a Handle or a Mutator's roots reach it; the collector may keep
// others for the results that they cache.
//
// The result of a level-k node is its central level-(k-1) square some generations later. At most
// 2^(k-2) generations, the full step, can be known from the node's own cells. A cached result
// carries a tag that names the rule and the number of generations; see plan.hpp.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hashlife {

using Id = uint32_t;

constexpr Id kEmpty = 0;
constexpr Id kReservedIds = 256;  // never allocated, so keys may use them as markers
constexpr int kLeafLevel = 5;
constexpr int kLeafSide = 1 << kLeafLevel;
constexpr int kBaseLevel = kLeafLevel + 1;  // the lowest Node, and the base case of the step
constexpr int kMaxLevel = 10'016;           // coordinates below 2^10000, and room to pad them
constexpr int kMaxWordLevel = 62;           // the largest square that 64-bit coordinates address

struct Square {
    Id id;
    int level;

    bool operator==(const Square&) const = default;
};

struct Quad {
    Id nw, ne, sw, se;

    bool operator==(const Quad&) const = default;
    bool empty() const {
        const auto halves = std::bit_cast<std::array<uint64_t, 2>>(*this);
        return (halves[0] | halves[1]) == 0;
    }
    std::array<Id, 4> ids() const { return {nw, ne, sw, se}; }
};

// Bit x of row(y) is the cell (x, y). Rows lie in the order 0 8 16 24, 1 9 17 25, ... which is how
// the kernel wants them in its vector lanes.
struct alignas(64) Leaf {
    uint32_t words[kLeafSide];

    bool operator==(const Leaf&) const = default;
    uint32_t& row(int y) { return words[y % 8 * 4 + y / 8]; }
    uint32_t row(int y) const { return words[y % 8 * 4 + y / 8]; }

    uint32_t occupied_columns() const {
        uint32_t columns = 0;
        for (uint32_t word : words) columns |= word;
        return columns;
    }
};

// A node's cache slot: nothing, a result under a tag, or a claim by the jump that is computing it.
// A claim that its jump abandoned is harmless, since every other jump takes it for nothing.
//
//     | tag: 16 bits | usage: 16 bits | result: 32 bits |
//     | kClaimTag    | the jump's number                |
//
// The usage is what the collector goes by; see usage.hpp.
enum class Slot : uint64_t {};

using Tag = uint32_t;
constexpr Tag kClaimTag = 1, kHolderTag = 2, kFirstRuleTag = 3, kTagCount = 1 << 16;

inline Slot make_slot(Tag tag, uint16_t usage, Id result) {
    return Slot(uint64_t(tag << 16 | usage) << 32 | result);
}

inline Slot claim_by(uint64_t jump) { return Slot(uint64_t(kClaimTag) << 48 | jump << 16 >> 16); }
inline Tag tag_of(Slot slot) { return Tag(uint64_t(slot) >> 48); }
inline uint16_t usage_of(Slot slot) { return uint16_t(uint64_t(slot) >> 32); }
inline Id result_of(Slot slot) { return Id(slot); }
inline bool has_result(Slot slot) { return tag_of(slot) > kClaimTag; }

struct Node {
    Quad quad;
    std::atomic<Slot> slot;
};

static_assert(sizeof(Node) == 24);

// A non-negative integer of any size, as little-endian bytes.
struct BigNumber {
    std::span<const uint8_t> bytes;

    bool bit(int place) const {
        return size_t(place / 8) < bytes.size() && (bytes[place / 8] >> place % 8 & 1);
    }

    int low_bits(int count) const { return bytes.empty() ? 0 : bytes[0] & ((1 << count) - 1); }

    int bit_length() const {
        int length = int(bytes.size()) * 8;
        while (length > 0 && !bit(length - 1)) --length;
        return length;
    }
};

}  // namespace hashlife
