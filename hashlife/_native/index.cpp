#include "index.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr size_t kMaxPieceSize = 1 << 18, kMinPieces = 8;  // the largest piece is one huge page

// The table while the world is stopped, cut into pieces at vacant places. No probe crosses a vacant
// place, so each piece can be rebuilt by itself, here or in a table that is larger.
struct Pieces {
    Entry* entries;
    size_t size;
    std::vector<size_t> cuts;  // the last is the first, once round the table

    explicit Pieces(Index::Table table)
        : entries(reinterpret_cast<Entry*>(table.entries)), size(table.size) {
        const size_t step = std::min(kMaxPieceSize, size / kMinPieces);
        for (size_t start = 0; start < size; start += step) {
            size_t cut = start;
            while (entries[cut % size].id != kEmpty) ++cut;
            cuts.push_back(cut);
        }
        cuts.push_back(cuts.front() + size);
    }

    size_t count() const { return cuts.size() - 1; }

    // Visits the entries of a piece a few hundred at a time, without a branch on each place.
    template <class Keep, class Visit>
    void take_each(size_t piece, Keep keep, Visit visit) const {
        constexpr size_t kRun = 512;
        Entry taken[kRun];
        for (size_t at = cuts[piece] + 1; at < cuts[piece + 1];) {
            Entry* run = entries + at % size;
            const size_t length = std::min({kRun, cuts[piece + 1] - at, size - at % size});
            size_t count = 0;
            for (size_t i = 0; i < length; ++i) {
                taken[count] = run[i];
                count += (run[i].id != kEmpty) & keep(run[i].id);
            }
            std::fill_n(run, length, Entry{});
            std::for_each_n(taken, count, visit);
            at += length;
        }
    }
};

void insert(Index::Table table, Entry entry) {
    Entry* entries = reinterpret_cast<Entry*>(table.entries);
    size_t place = table.home(entry.hash);
    while (entries[place].id != kEmpty) place = table.after(place);
    entries[place] = entry;
}

}  // namespace

Pages Index::allocate(size_t size) {
    Pages pages(size * sizeof(Entry));
    pages.resize(size * sizeof(Entry));
    return pages;
}

Chore Index::resize(size_t size) {
    Index resized(size);
    const Pieces pieces(table());
    const auto move_piece = [&](size_t piece) {
        pieces.take_each(
            piece, [](Id) { return true; },
            [to = resized.table()](Entry entry) { insert(to, entry); });
        // Old memory goes back as new memory is touched, so the two are never held whole.
        const size_t first = pieces.cuts[piece], last = std::min(pieces.cuts[piece + 1], size_);
        if (first < last) pages_.discard(first * sizeof(Entry), (last - first) * sizeof(Entry));
    };
    // In a smaller table the pieces may overlap, so they go one at a time.
    const size_t together = size > size_ ? pieces.count() : 1;
    for (size_t first = 0; first < pieces.count(); first += together) {
        Phase moving{together, [&](size_t piece) { move_piece(first + piece); }};
        co_yield moving;
    }
    *this = std::move(resized);
}

Chore Index::drop_unmarked(Arena& arena) {
    const Pieces pieces(table());
    Phase dropping{pieces.count(), [&](size_t piece) {
                       pieces.take_each(
                           piece, [&](Id id) { return arena.is_marked(id); },
                           [to = table()](Entry entry) { insert(to, entry); });
                   }};
    co_yield dropping;
}

}  // namespace hashlife
