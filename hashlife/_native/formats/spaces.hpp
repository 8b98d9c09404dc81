// White space in ASCII. Unlike std::isspace, this is inlined and ignores the locale.
#pragma once

namespace hashlife {

inline bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

}  // namespace hashlife
