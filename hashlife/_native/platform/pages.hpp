// Virtual memory, which lets an array grow in place while threads hold pointers into it.
#pragma once

#include <cstddef>

namespace hashlife {

constexpr size_t kHugePageBytes = 2 << 20;

// A range of addresses whose first `size()` bytes are usable. They start as zeros, and take no
// memory until they are written.
class Pages {
public:
    // Dense pages are all going to be used, so they ask the system for huge pages.
    enum Use { kDense, kSparse };

    Pages(size_t reserved_bytes, Use use);
    Pages(const Pages&) = delete;
    ~Pages();

    // If the system refuses to grow it, this throws std::bad_alloc and changes nothing. Shrinking
    // never fails.
    void resize(size_t bytes);
    // Sets a range to zeros, and gives its memory back if the system will take it.
    void clear(size_t offset, size_t bytes) noexcept;
    void clear() noexcept { clear(0, size_); }

    template <class Item = std::byte>
    Item* data() const {
        return reinterpret_cast<Item*>(data_);
    }
    size_t size() const { return size_; }
    size_t reserved() const { return reserved_; }

private:
    const Use use_;
    void* mapping_ = nullptr;
    std::byte* data_ = nullptr;
    size_t reserved_ = 0, size_ = 0;
};

inline size_t round_up(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

}  // namespace hashlife
