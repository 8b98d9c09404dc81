#include "store/roots.hpp"

#include "store/store.hpp"

namespace hashlife {

Handle::Handle(Square square) : square_(square), entry_(Store::instance().handles.add(square.id)) {}

Handle::~Handle() { Store::instance().handles.remove(entry_); }

size_t HandleTable::add(Id id) {
    std::lock_guard lock(mutex);
    if (first_free_ == entries_.size()) entries_.push_back({kEmpty, first_free_ + 1});
    entries_[first_free_].id = id;
    return std::exchange(first_free_, entries_[first_free_].next_free);
}

void HandleTable::remove(size_t entry) noexcept {
    std::lock_guard lock(mutex);
    entries_[entry] = {kEmpty, std::exchange(first_free_, uint32_t(entry))};
}

void HandleTable::append_to(std::vector<Id>& roots) {
    std::lock_guard lock(mutex);
    for (const Entry& entry : entries_) {
        if (entry.id != kEmpty) roots.push_back(entry.id);
    }
}

size_t RootStack::next_chunk() {
    const bool allocates = current_ + 1 == chunks_.size();
    if (allocates) chunks_.push_back(std::unique_ptr<Chunk>(new Chunk));
    chunks_[current_]->top = top_;
    pop_to({current_ + 1, chunks_[current_ + 1]->ids});
    return allocates ? kChunkBytes : 0;
}

void RootStack::clear() noexcept {
    chunks_.resize(1);
    current_ = 0, top_ = chunks_[0]->ids, end_ = top_ + kChunkSize;
}

void RootStack::append_to(std::vector<Id>& roots) const {
    for (size_t place = 0; place <= current_; ++place) {
        const Chunk& chunk = *chunks_[place];
        const Id* const top = place == current_ ? top_ : chunk.top;
        // A deep jump holds the same few ids many times over.
        for (const Id* id = chunk.ids; id < top; ++id) {
            if (*id >= kReservedIds && (roots.empty() || roots.back() != *id)) roots.push_back(*id);
        }
    }
}

}  // namespace hashlife
