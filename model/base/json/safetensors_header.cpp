#include "base/json/safetensors_header.h"

#include "base/files.h"

#include <fstream>

namespace cnm::inline base {

SafetensorsHeader readSafetensorsHeader(const Path& file)
{
    constexpr uint64_t maxHeaderBytes = 100'000'000; // The format's own limit.
    requireReadableFile(file);
    const uint64_t fileBytes = std::filesystem::file_size(file);
    std::ifstream stream(file, std::ios::binary);
    uint64_t headerBytes = 0;
    if (!stream.read(reinterpret_cast<char*>(&headerBytes), sizeof headerBytes) || headerBytes > maxHeaderBytes ||
        headerBytes > fileBytes - sizeof headerBytes || stream.peek() != '{') {
        throw FileError(file, "the file is damaged (it does not start with a safetensors header)");
    }
    std::string text(headerBytes, '\0');
    stream.read(text.data(), std::ssize(text));
    const uint64_t dataOffset = sizeof headerBytes + headerBytes;
    return {parseJson(text, file), dataOffset, fileBytes - dataOffset};
}

} // namespace cnm::inline base
