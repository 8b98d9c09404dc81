// A flat hash map from ids, or from quads, for the memo of one operation.
#pragma once

#include <utility>
#include <vector>

#include "store/hash.hpp"

namespace hashlife {

inline uint64_t hash_of(uint64_t key) { return finish_hash(fold_product(key ^ kSalt, kPepper)); }

// The key of all zeros is the empty square, which callers deal with first.
template <class Key, class Value = Id>
class Memo {
public:
    // `compute` may use this memo too.
    template <class Compute>
    Value get(const Key& key, Compute compute) {
        if (const auto& entry = find(key); entry.first == key) return entry.second;
        const Value value = compute();
        if (++count_ * 2 > entries_.size()) grow();
        find(key) = {key, value};
        return value;
    }

    // Starts to fetch the entry that `get` will soon look at.
    void expect(const Key& key) const { __builtin_prefetch(&entries_[home(key)]); }

private:
    size_t home(const Key& key) const { return (hash_of(key) >> 32) * entries_.size() >> 32; }

    std::pair<Key, Value>& find(const Key& key) {
        size_t place = home(key);
        while (entries_[place].first != key && entries_[place].first != Key{}) {
            place = (place + 1) & (entries_.size() - 1);
        }
        return entries_[place];
    }

    [[gnu::noinline]] void grow() {
        for (const auto& entry : std::exchange(entries_, Entries(2 * entries_.size()))) {
            if (entry.first != Key{}) find(entry.first) = entry;
        }
    }

    using Entries = std::vector<std::pair<Key, Value>>;
    Entries entries_ = Entries(64);
    size_t count_ = 0;
};

}  // namespace hashlife
