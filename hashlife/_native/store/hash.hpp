// Hashes of quads and leaves, by folding 128-bit products.
#pragma once

#include <bit>
#include <cstring>

#include "store/node.hpp"

namespace hashlife {

constexpr uint64_t kSalt = 0x9e3779b97f4a7c15, kPepper = 0xd1b54a32d192ed03;

inline uint64_t fold_product(uint64_t a, uint64_t b) {
    const auto product = static_cast<unsigned __int128>(a) * b;
    return uint64_t(product) ^ uint64_t(product >> 64);
}

// Only the top 41 bits of a hash are well mixed.
inline uint64_t finish_hash(uint64_t mixed) { return mixed * kSalt; }

inline uint64_t hash_of(const Quad& quad) {
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(quad);
    return finish_hash(fold_product(halves[0] ^ kSalt, halves[1] ^ kPepper));
}

inline uint64_t hash_of(const Leaf& leaf) {
    uint64_t sum = 0;
    for (int part = 0; part < 8; ++part) {
        uint64_t pair[2];
        std::memcpy(pair, leaf.words + 4 * part, sizeof pair);
        sum += fold_product(pair[0] ^ kSalt * (2 * part + 1), pair[1] ^ kPepper * (2 * part + 1));
    }
    return finish_hash(sum);
}

}  // namespace hashlife
