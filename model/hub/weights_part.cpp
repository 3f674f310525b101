#include "hub/weights_part.h"

#include "base/json/safetensors_header.h"

#include <fstream>

namespace cnm::inline hub {

std::vector<ByteRange> rangesToFetch(const PublishedWeights& weights)
{
    if (const auto& part = weights.part) {
        const ByteRange tensors{part->firstByte, part->firstByte + weights.bytes - part->headerBytes};
        return part->headerBytes > 0 ? std::vector{ByteRange{0, part->headerBytes}, tensors} : std::vector{tensors};
    }
    return {{0, weights.bytes}};
}

void keepOnlyPartInHeader(const Path& file, const WeightsPart& part)
{
    const SafetensorsHeader header = readSafetensorsHeader(file);
    nlohmann::json kept; // With sorted keys, since the checksum covers this text.
    blamingFile(file, "safetensors file", [&] {
        int64_t start = INT64_MAX;
        for (const auto& [name, entry] : header.json.items()) {
            if (name.starts_with(part.tensorPrefix) &&
                (part.skippedPrefix.empty() || !name.starts_with(part.skippedPrefix))) {
                kept[name] = entry;
                start = std::min(start, entry.at("data_offsets").at(0).get<int64_t>());
            }
        }
        for (auto& entry : kept) {
            for (auto& offset : entry.at("data_offsets")) {
                offset = offset.get<int64_t>() - start;
            }
        }
    });
    std::string text = kept.dump();
    text.resize(header.dataOffset - sizeof(uint64_t), ' ');
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    if (!stream.seekp(sizeof(uint64_t)).write(text.data(), std::ssize(text)).flush()) {
        throw FileError(file, "it cannot be written");
    }
}

} // namespace cnm::inline hub
