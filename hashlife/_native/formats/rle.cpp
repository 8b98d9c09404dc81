#include "formats/rle.hpp"

#include <charconv>

#include "tree/builder.hpp"
#include "tree/readout.hpp"

namespace hashlife {

RleRead read_rle(Mutator& mutator, std::string_view text) {
    Builder builder(mutator);
    uint64_t x = 0, y = 0, count = 0;
    size_t item = 0;
    bool counted = false;
    for (size_t at = 0; at < text.size(); ++at) {
        if (at % 4096 == 0) {
            mutator.call.fraction_done = double(at) / double(text.size());
            mutator.safepoint();
        }
        const char character = text[at];
        if (character >= '0' && character <= '9') {
            count = count * 10 + (character - '0');
            counted = true;
            if (count > kMaxRleCount) break;
            continue;
        }
        if (character == 'o' || character == 'b' || character == '$') {
            count += !counted;
            if (count == 0) break;
            if (character == 'o') builder.add_run(x, y, count);
            x += count;
            if (character == '$') x = 0, y += count;
            count = 0, counted = false;
        } else if (character != ' ' && (character < '\t' || character > '\r')) {
            break;
        }
        if (!counted) item = at + 1;
    }
    return {builder.finish(), x, y, item};
}

PagedText write_rle(Mutator& mutator, Square edges, uint64_t left, uint64_t top) {
    constexpr size_t kLineLength = 70;
    PagedText text;
    char line[kLineLength + 32];
    char* end = line;
    const auto write = [&](uint64_t count, char tag) {
        char* const item = end;
        if (count > 1) end = std::to_chars(end, std::end(line) - 1, count).ptr;
        *end++ = tag;
        if (end > line + kLineLength) {
            text.add_line(line, item);
            end = std::copy(item, end, line);
        }
    };
    uint64_t x = left, y = top;
    bool alive = false;
    CellReader(mutator, [&](uint64_t edge_x, uint64_t edge_y) {
        if (edge_y > y) write(edge_y - std::exchange(y, edge_y), '$'), x = left;
        if (edge_x > x) write(edge_x - std::exchange(x, edge_x), alive ? 'o' : 'b');
        alive = !alive;
    }).read(edges);
    write(1, '!');
    text.add_line(line, end);
    return text;
}

}  // namespace hashlife
