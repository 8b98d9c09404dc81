// What the store holds, and the invariants that the rest of the core relies on.
//
// A square of level k is 2^k cells on a side; x grows to the right and y downward. At level 5 it
// is a Leaf, a 32x32 bitmap. Above that it is a Node, the ids of its four quarters. A square knows
// nothing of its position.
//
// Squares are canonical: two squares of one level in the store have the same cells exactly when
// they have the same id. Id 0 is the empty square at every level. A square's cells never change. A
// square that can be reached from a Handle or from a Mutator's roots stays in the store and keeps
// its id. The collector may also keep other squares, because cached results use them, but it gives
// those new ids.
//
// A window is four squares of one level, arranged two by two. It is only a Quad of their ids, and
// need not be stored as a Node. Its result is the square of half its size at its centre, some
// generations later; see result_cache.hpp.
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
constexpr Id kReservedIds = 64;  // never allocated, so keys may use them as markers
constexpr int kLeafLevel = 5;
constexpr int kLeafSide = 1 << kLeafLevel;
constexpr int kBaseLevel = kLeafLevel + 1;  // the lowest Node, and the base case of the step
constexpr int kMaxLevel = 10'016;           // coordinates below 2^10000, and room to pad them
constexpr int kMaxWordLevel = 62;           // the largest square that 64-bit coordinates address

// Nodes and leaves are numbered separately, each in the order in which they are made. An id is that
// number, with the top bit set for a leaf.
enum Kind : uint8_t { kNodes, kLeaves };
constexpr Kind kKinds[] = {kNodes, kLeaves};

inline Kind kind_of(Id id) { return Kind(id >> 31); }
inline size_t number_of(Id id) { return id & 0x7fff'ffff; }
inline Id id_of(Kind kind, size_t number) { return Id(kind) << 31 | Id(number); }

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

// Bit x of row(y) is the cell (x, y). Rows lie in the order 0 8 16 24, 1 9 17 25, ... so that
// a vector of four words holds a row from each quarter of the height.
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

// What the cache holds for a window: nothing, a claim by the jump that is computing it, or its
// result. A result is stored with its bits flipped, so that zeroed memory means "nothing".
enum class Cached : uint32_t { nothing = 0 };
constexpr uint32_t kLastClaim = 1 << 24;  // claims count from 1, and no flipped id is this small

inline Cached cached_result(Id result) { return Cached(~result); }
inline bool is_result(Cached cached) { return uint32_t(cached) > kLastClaim; }
inline Id result_of(Cached cached) { return ~uint32_t(cached); }

struct Node {
    Quad quad;
    // The cached result of the window that its four quarters make.
    std::atomic<Cached> result;
};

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
