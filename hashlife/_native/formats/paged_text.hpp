// Text kept in pages. Growing one string of a gigabyte would copy it, and keep Ctrl-C waiting.
#pragma once

#include <string>
#include <vector>

namespace hashlife {

struct PagedText {
    static constexpr size_t kPageBytes = 1 << 22;

    void add_line(const char* start, const char* end) {
        if (pages.empty() || pages.back().size() + (end - start) >= kPageBytes) {
            pages.emplace_back();
            if (pages.size() > 1) pages.back().reserve(kPageBytes);
        }
        pages.back().append(start, end - start).push_back('\n');
    }

    std::vector<std::string> pages;
};

}  // namespace hashlife
