// The lists of a separation count against the memory budget.
//
// A separation holds about a hundred bytes for each cell, where the store holds one bit. So a dense
// tile can need far more memory than the pattern that it comes from.
#pragma once

#include <utility>
#include <vector>

#include "store/mutator.hpp"

namespace hashlife {

// While one of these exists, it counts the bytes in this thread's Lists. It must outlive them.
class WorkingMemory {
public:
    // `held_bytes` is what the caller has kept from earlier separations.
    WorkingMemory(Mutator& mutator, size_t held_bytes)
        : mutator_(mutator), bytes_(held_bytes), outer_(std::exchange(current_, this)) {}
    WorkingMemory(const WorkingMemory&) = delete;
    ~WorkingMemory() { current_ = outer_; }

    static WorkingMemory& current() { return *current_; }

    // Has the store shrink to make room for so many more bytes. It throws OverBudget if it can't.
    void take(size_t bytes) {
        // Making room stops every thread, so it is done only for a large share of the budget.
        if (bytes_ + bytes > charged_ + mutator_.store.budget() / 32) {
            mutator_.charge(bytes_ + bytes - charged_);
            charged_ = bytes_ + bytes;
            mutator_.make_room(std::nullopt);
        }
        bytes_ += bytes;
    }
    void give_back(size_t bytes) { bytes_ -= bytes; }

private:
    static inline thread_local WorkingMemory* current_ = nullptr;

    Mutator& mutator_;
    size_t bytes_, charged_ = 0;
    WorkingMemory* const outer_;  // a progress function may take a census of its own
};

template <class Item>
struct CountingAllocator {
    using value_type = Item;

    CountingAllocator() = default;
    template <class Other>
    CountingAllocator(const CountingAllocator<Other>&) {}
    bool operator==(const CountingAllocator&) const = default;

    Item* allocate(size_t count) {
        WorkingMemory::current().take(count * sizeof(Item));
        return std::allocator<Item>().allocate(count);
    }
    void deallocate(Item* items, size_t count) {
        WorkingMemory::current().give_back(count * sizeof(Item));
        std::allocator<Item>().deallocate(items, count);
    }
};

template <class Item>
using List = std::vector<Item, CountingAllocator<Item>>;

}  // namespace hashlife
