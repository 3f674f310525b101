#pragma once

#include <cstdint>
#include <string_view>

namespace cnm::inline base {

/// Scatters a number (SplitMix64). Unlike std::hash it is the same everywhere, so splits and seeds can rest on it.
constexpr uint64_t mixBits(uint64_t value)
{
    value += 0x9E3779B97F4A7C15ULL;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL;
    return value ^ (value >> 31);
}

inline constexpr uint64_t emptyChecksum = 0xCBF29CE484222325ULL;

/// FNV-1a: catches accidental damage. Pass the result as `sum` to continue over more bytes.
constexpr uint64_t checksum(std::string_view bytes, uint64_t sum = emptyChecksum)
{
    for (const char byte : bytes) {
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
    }
    return sum;
}

} // namespace cnm::inline base
