#include "base/digest.h"

#include "base/files.h"

#include <array>
#include <bit>
#include <charconv>
#include <fstream>

namespace cnm::inline base {
namespace {

uint64_t digestOfRest(std::istream& stream)
{
    uint64_t sum = emptyChecksum;
    for (std::string block(1 << 16, '\0'); stream;) {
        stream.read(block.data(), std::ssize(block));
        sum = checksum({block.data(), static_cast<size_t>(stream.gcount())}, sum);
    }
    return sum;
}

} // namespace

std::string hexadecimal(uint64_t number)
{
    std::array<char, 16> digits{};
    const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr);
    return std::string(digits.size() - text.size(), '0') + text;
}

uint64_t digestOfFile(const Path& file)
{
    requireReadableFile(file);
    std::ifstream stream(file, std::ios::binary);
    return digestOfRest(stream);
}

std::string fingerprintOfPhoto(const Path& photo)
{
    constexpr std::uintmax_t mostBytes = 1 << 16;
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(photo, absent);
    if (absent) {
        return {};
    }
    // A power of two, so that metadata which grows a little leaves the same bytes to read.
    const std::uintmax_t bytes = std::min(std::bit_floor(size / 2), mostBytes);
    std::ifstream stream(photo, std::ios::binary);
    return stream.seekg(static_cast<std::streamoff>(size - bytes)) ? hexadecimal(digestOfRest(stream)) : "";
}

uint64_t stampOfFile(const Path& file)
{
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(file, absent);
    const auto time = std::filesystem::last_write_time(file, absent);
    return absent ? 0 : Digest().add(size).add(time.time_since_epoch().count()).value();
}

} // namespace cnm::inline base
