#pragma once

#include "base/error.h"
#include "base/hash.h"

namespace cnm::inline base {

/// A checksum of many values, which tells "ab", "c" from "a", "bc".
class Digest {
public:
    Digest& add(uint64_t number)
    {
        m_sum = mixBits(m_sum ^ number);
        return *this;
    }
    Digest& add(std::string_view text) { return add(checksum(text)); }

    [[nodiscard]] uint64_t value() const { return m_sum; }

private:
    uint64_t m_sum = emptyChecksum;
};

/// Sixteen digits.
std::string hexadecimal(uint64_t number);

/// Of all its bytes. Throws FileError.
uint64_t digestOfFile(const Path& file);

/// Knows a photo again when it has moved, or its metadata has changed. It reads only the end of the file, which most
/// formats fill with pixels. Empty if the file cannot be read.
std::string fingerprintOfPhoto(const Path& photo);

/// Of its size and the time of its last change; 0 if it is absent. It spares reading a file that has not changed.
uint64_t stampOfFile(const Path& file);

} // namespace cnm::inline base
