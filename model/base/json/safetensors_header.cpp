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
        throw DamagedFile(file, "it does not start with a safetensors header");
    }
    std::string text(headerBytes, '\0');
    stream.read(text.data(), std::ssize(text));
    const uint64_t dataOffset = sizeof headerBytes + headerBytes;
    try {
        return {parseJson(text, file), dataOffset, fileBytes - dataOffset};
    } catch (const FileError&) {
        throw DamagedFile(file, "its header is not JSON");
    }
}

} // namespace cnm::inline base
