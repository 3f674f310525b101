#include "tensor/safetensors.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json/safetensors_header.h"

#include <bit>
#include <charconv>
#include <fstream>

namespace cnm::inline tensor {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors data is read in place");

constexpr const char* metadataKey = "__metadata__";
constexpr const char* checksumKey = "fnv1a";

constexpr std::array<std::pair<std::string_view, at::ScalarType>, 10> typeNames{{{"F64", at::kDouble},
                                                                                 {"F32", at::kFloat},
                                                                                 {"F16", at::kHalf},
                                                                                 {"BF16", at::kBFloat16},
                                                                                 {"I64", at::kLong},
                                                                                 {"I32", at::kInt},
                                                                                 {"I16", at::kShort},
                                                                                 {"I8", at::kChar},
                                                                                 {"U8", at::kByte},
                                                                                 {"BOOL", at::kBool}}};

struct Entry {
    std::string name;
    at::ScalarType type = at::kFloat;
    std::vector<int64_t> shape;
    uint64_t begin = 0;
    uint64_t end = 0;
};

Tensor readLike(const Tensor& layout, std::istream& stream, const Path& file)
{
    Tensor loaded = at::empty(layout.sizes(), layout.scalar_type());
    if (!stream.read(static_cast<char*>(loaded.data_ptr()), static_cast<std::streamsize>(loaded.nbytes()))) {
        throw DamagedFile(file, "it is cut short");
    }
    return loaded;
}

Entry parseEntry(const Path& file, const std::string& name, const Json& json)
{
    const auto typeName = json.at("dtype").get<std::string>();
    const auto* type = std::ranges::find(typeNames, typeName, [](const auto& pair) { return pair.first; });
    if (type == typeNames.end()) {
        throw FileError(file, "tensor " + name + " has the unsupported type " + typeName);
    }
    const Json& offsets = json.at("data_offsets");
    Entry entry{name, type->second, json.at("shape"), offsets.at(0), offsets.at(1)};
    uint64_t bytes = c10::elementSize(entry.type);
    for (const int64_t size : entry.shape) {
        if (size < 0 || __builtin_mul_overflow(bytes, size, &bytes)) {
            throw DamagedFile(file, "tensor " + name + " has an impossible shape");
        }
    }
    if (entry.end < entry.begin || entry.end - entry.begin != bytes) {
        throw DamagedFile(file, "the size of tensor " + name + " does not match its shape");
    }
    return entry;
}

void sortAndRequireExactCover(const Path& file, std::vector<Entry>& entries, uint64_t dataBytes)
{
    std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.begin, entry.end); });
    uint64_t covered = 0;
    for (const Entry& entry : entries) {
        if (entry.begin != covered) {
            throw DamagedFile(file, "tensor " + entry.name + " overlaps another or leaves a gap");
        }
        covered = entry.end;
    }
    if (covered != dataBytes) {
        throw DamagedFile(file, covered > dataBytes ? "it is cut short" : "it has data past its last tensor");
    }
}

} // namespace

TensorFile::TensorFile(Path file, Reading reading) : m_path(std::move(file))
{
    const SafetensorsHeader header = readSafetensorsHeader(m_path);
    std::vector<Entry> entries;
    blamingFile(m_path, "safetensors file", [&] {
        for (const auto& [name, value] : header.json.items()) {
            if (name == metadataKey) {
                m_metadata = value.get<Metadata>();
            } else {
                entries.push_back(parseEntry(m_path, name, value));
            }
        }
    });
    sortAndRequireExactCover(m_path, entries, header.dataBytes);
    std::ifstream stream(m_path, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(header.dataOffset));

    const bool hasChecksum = m_metadata.contains(checksumKey);
    uint64_t sum = emptyChecksum;
    for (const Entry& entry : entries) {
        Tensor loaded = at::empty(entry.shape, at::TensorOptions(entry.type).device(at::kMeta));
        if (reading == Reading::AtOnce || hasChecksum) {
            loaded = readLike(loaded, stream, m_path);
        }
        if (hasChecksum) {
            sum = checksum({static_cast<const char*>(loaded.const_data_ptr()), loaded.nbytes()}, sum);
        }
        m_tensors.emplace(entry.name, loaded);
        m_offsets.emplace(entry.name, header.dataOffset + entry.begin);
    }
    if (hasChecksum && m_metadata[checksumKey] != std::to_string(sum)) {
        throw DamagedFile(m_path, "its checksum is wrong");
    }
}

Tensor TensorFile::tensor(const std::string& name) const
{
    const auto found = m_tensors.find(name);
    if (found == m_tensors.end()) {
        throw FileError(m_path, "it has no tensor named " + name);
    }
    if (!found->second.is_meta()) {
        return found->second;
    }
    std::ifstream stream(m_path, std::ios::binary);
    return readLike(found->second, stream.seekg(static_cast<std::streamoff>(offsetOf(name))), m_path);
}

Tensor TensorFile::tensor(const std::string& name, at::IntArrayRef shape) const
{
    Tensor found = tensor(name);
    if (!std::ranges::equal(found.sizes(), shape,
                            [](int64_t has, int64_t wanted) { return wanted < 0 || has == wanted; })) {
        throw FileError(m_path, c10::str("tensor ", name, " has shape ", found.sizes(), " instead of ", shape));
    }
    return found;
}

const std::string& TensorFile::metadata(const std::string& key) const
{
    const auto found = m_metadata.find(key);
    if (found == m_metadata.end()) {
        throw FileError(m_path, "its header has no entry named " + key);
    }
    return found->second;
}

void TensorFile::requireFormat(int supported) const
{
    const std::string& text = metadata("format");
    int format = 0;
    std::from_chars(text.data(), text.data() + text.size(), format);
    requireKnownFormat(m_path, format, supported);
}

void writeTensorFile(const Path& file, const NamedTensors& tensors, const Metadata& metadata)
{
    Json header = {{metadataKey, metadata}};
    std::string data;
    for (const auto& [name, tensor] : tensors) {
        const Tensor plain = tensor.detach().cpu().contiguous();
        const auto* type =
            std::ranges::find(typeNames, plain.scalar_type(), [](const auto& pair) { return pair.second; });
        TORCH_CHECK(type != typeNames.end(), "safetensors cannot hold the type of ", name);
        header[name] = {{"dtype", type->first},
                        {"shape", plain.sizes().vec()},
                        {"data_offsets", {data.size(), data.size() + plain.nbytes()}}};
        data.append(static_cast<const char*>(plain.const_data_ptr()), plain.nbytes());
    }
    header[metadataKey][checksumKey] = std::to_string(checksum(data));
    std::string headerText = toText(header);
    headerText.resize((headerText.size() + 7) / 8 * 8, ' ');
    const auto length = std::bit_cast<std::array<char, 8>>(uint64_t{headerText.size()});
    writeFileAtomically(file, std::string(length.begin(), length.end()) + headerText + data);
}

} // namespace cnm::inline tensor
