// How a leaf, which is a bitmap, holds cells of more than two states.
//
// A cell is a square patch of bits, 2^level on a side: one bit for two states, 2x2 for up to 16 and
// 4x4 for up to 256. The bits of its state fill the patch in reading order, lowest first:
//
//     level 1:  0 1      level 2:  0 1 2 3
//               2 3                4 5 6 7   and two rows that stay empty
//
// So the store, the recursion and most tree operations need know nothing of states.
#pragma once

#include <cstring>
#include <utility>

#include "store/node.hpp"

namespace hashlife {

struct Patches {
    int level;

    // The cells along a leaf's side.
    int side() const { return kLeafSide >> level; }

    uint8_t get(const Leaf& leaf, int x, int y) const {
        const int bits = 1 << level;
        const auto part = [&](int row) { return leaf.row(row) >> x * bits & ((1u << bits) - 1); };
        return uint8_t(part(y * bits) | (level > 0 ? part(y * bits + 1) << bits : 0));
    }

    // The cell must be empty.
    void set(Leaf& leaf, int x, int y, uint8_t state) const {
        const int bits = 1 << level;
        leaf.row(y * bits) |= (state & ((1u << bits) - 1)) << x * bits;
        if (level > 0) leaf.row(y * bits + 1) |= uint32_t(state >> bits) << x * bits;
    }

    // These two convert between a leaf and rows of cells, a byte each, `stride` bytes apart.
    void unpack(const Leaf& leaf, uint8_t* cells, size_t stride) const {
        (level == 0 ? unpack_as<1> : level == 1 ? unpack_as<2> : unpack_large)(leaf, cells, stride);
    }

    void pack(const uint8_t* cells, size_t stride, Leaf& leaf) const {
        (level == 0 ? pack_as<1> : level == 1 ? pack_as<2> : pack_as<4>)(cells, stride, leaf);
    }

private:
    static_assert(std::endian::native == std::endian::little, "eight cells are read as one word");

    // The low `bits` bits of each group of `group` bits in a word.
    static constexpr uint64_t low_of_each(int bits, int group) {
        return ~uint64_t(0) / ((uint64_t(1) << group) - 1) * ((uint64_t(1) << bits) - 1);
    }

    // Moves eight fields of `bits` bits apart, to a byte each: by halves, by pairs, then singly.
    template <int bits>
    static uint64_t spread(uint64_t fields) {
        fields &= (uint64_t(1) << 8 * bits) - 1;
        fields = (fields | fields << (32 - 4 * bits)) & low_of_each(4 * bits, 32);
        fields = (fields | fields << (16 - 2 * bits)) & low_of_each(2 * bits, 16);
        return (fields | fields << (8 - bits)) & low_of_each(bits, 8);
    }

    template <int bits>
    static uint32_t gather(uint64_t bytes) {
        bytes &= low_of_each(bits, 8);
        bytes = (bytes | bytes >> (8 - bits)) & low_of_each(2 * bits, 16);
        bytes = (bytes | bytes >> (16 - 2 * bits)) & low_of_each(4 * bits, 32);
        return uint32_t((bytes | bytes >> (32 - 4 * bits)) & ((uint64_t(1) << 8 * bits) - 1));
    }

    template <int bits>
    static void unpack_as(const Leaf& leaf, uint8_t* cells, size_t stride) {
        for (int row = 0; row < kLeafSide; row += bits, cells += stride) {
            const uint32_t low = leaf.row(row), high = bits > 1 ? leaf.row(row + 1) : 0;
            for (int x = 0; x < kLeafSide / bits; x += 8) {
                const uint64_t eight =
                    spread<bits>(low >> x * bits) | spread<bits>(high >> x * bits) << bits;
                std::memcpy(cells + x, &eight, 8);
            }
        }
    }

    typedef uint8_t Sixteen __attribute__((vector_size(16)));

    // a[first], b[first], a[first + 1], b[first + 1], and so on.
    template <int first, int... place>
    static Sixteen interleaved(Sixteen a, Sixteen b, std::integer_sequence<int, place...>) {
#ifdef __clang__
        return __builtin_shufflevector(a, b, (first + place / 2 + place % 2 * 16)...);
#else
        return __builtin_shuffle(a, b, Sixteen{(first + place / 2 + place % 2 * 16)...});
#endif
    }

    // For 4x4 patches, four rows of cells at a time. A byte of a leaf's row spans two cells. It
    // holds the low four bits of both states, and the byte below it holds the high four.
    static void unpack_large(const Leaf& leaf, uint8_t* cells, size_t stride) {
        typedef uint32_t Words __attribute__((vector_size(16)));
        constexpr auto kPlaces = std::make_integer_sequence<int, 16>();
        constexpr uint32_t kLow = 0x0f0f0f0f;
        for (int y = 0; y < 2; ++y) {
            const auto rows = [&](int row) {
                return Words{leaf.row(row), leaf.row(row + 8), leaf.row(row + 16),
                             leaf.row(row + 24)};
            };
            const Words low = rows(4 * y), high = rows(4 * y + 1);
            const auto even = Sixteen((low & kLow) | (high & kLow) << 4);
            const auto odd = Sixteen((low >> 4 & kLow) | (high & ~kLow));
            const Sixteen in_order[2] = {interleaved<0>(even, odd, kPlaces),
                                         interleaved<8>(even, odd, kPlaces)};
            for (int i = 0; i < 4; ++i) {
                std::memcpy(cells + (y + 2 * i) * stride,
                            reinterpret_cast<const uint8_t*>(in_order) + 8 * i, 8);
            }
        }
    }

    template <int bits>
    static void pack_as(const uint8_t* cells, size_t stride, Leaf& leaf) {
        leaf = {};
        for (int row = 0; row < kLeafSide; row += bits, cells += stride) {
            for (int x = 0; x < kLeafSide / bits; x += 8) {
                uint64_t eight;
                std::memcpy(&eight, cells + x, 8);
                leaf.row(row) |= gather<bits>(eight) << x * bits;
                if (bits > 1) leaf.row(row + 1) |= gather<bits>(eight >> bits) << x * bits;
            }
        }
    }
};

}  // namespace hashlife
