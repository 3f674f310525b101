#include "features/import/npy.h"

#include "base/files.h"
#include "base/limits.h"

#include <zip.h>

#include <charconv>
#include <cstring>

namespace cnm::inline features {
namespace {

/// Bytes of a file, where every access is checked.
struct Bytes {
    std::string_view data;
    const Path* file;

    [[nodiscard]] FileError damaged(const std::string& cause) const
    {
        return {*file, "the file is damaged (" + cause + ")"};
    }

    [[nodiscard]] std::string_view at(uint64_t offset, uint64_t size) const
    {
        if (offset > data.size() || size > data.size() - offset) {
            throw damaged("it is cut short");
        }
        return data.substr(offset, size);
    }

    [[nodiscard]] uint64_t number(uint64_t offset, size_t size) const
    {
        uint64_t value = 0;
        std::memcpy(&value, at(offset, size).data(), size);
        return value;
    }
};

/// What follows a key in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, const std::string& key, const Bytes& bytes)
{
    const size_t start = header.find_first_not_of(' ', header.find(':', header.find("'" + key + "'")) + 1);
    if (start == 0 || start == std::string_view::npos) {
        throw bytes.damaged("its header has no " + key);
    }
    return header.substr(start);
}

at::ScalarType typeOf(std::string_view description, const Path& file)
{
    static const std::map<std::string_view, at::ScalarType> types{
        {"'<f2'", at::kHalf}, {"'<f4'", at::kFloat}, {"'<f8'", at::kDouble}, {"'<i4'", at::kInt}, {"'<i8'", at::kLong}};
    const auto found = types.find(description.substr(0, 5));
    if (found == types.end()) {
        throw FileError(file, "it holds values of type " + std::string(description.substr(0, description.find(','))) +
                                  ", not little-endian numbers");
    }
    return found->second;
}

Tensor parseNpy(const Bytes& bytes)
{
    if (!bytes.data.starts_with("\x93NUMPY")) {
        throw bytes.damaged("it does not start as a NumPy array does");
    }
    const size_t lengthSize = bytes.number(6, 1) == 1 ? 2 : 4;
    const std::string_view header = bytes.at(8 + lengthSize, bytes.number(8, lengthSize));
    const at::ScalarType type = typeOf(valueOf(header, "descr", bytes), *bytes.file);

    std::vector<int64_t> shape;
    uint64_t size = c10::elementSize(type);
    std::string_view sides = valueOf(header, "shape", bytes);
    sides = sides.substr(0, sides.find(')'));
    for (size_t start = 0; (start = sides.find_first_of("-0123456789", start)) != std::string_view::npos;) {
        int64_t side = -1;
        start =
            static_cast<size_t>(std::from_chars(&sides[start], sides.data() + sides.size(), side).ptr - sides.data());
        if (side < 0 || std::cmp_greater(side, limits::arrayBytes.most) || __builtin_mul_overflow(size, side, &size) ||
            shape.size() == 8) {
            throw bytes.damaged("its shape is impossible");
        }
        shape.push_back(side);
    }
    const std::string_view values = bytes.at(8 + lengthSize + header.size(), size);
    const bool isByColumns = valueOf(header, "fortran_order", bytes).starts_with("True");
    if (isByColumns) {
        std::ranges::reverse(shape);
    }
    Tensor array = at::empty(shape, type);
    std::ranges::copy(values, static_cast<char*>(array.data_ptr()));
    for (int64_t side = 0; isByColumns && side < array.dim() / 2; ++side) {
        array = array.transpose(side, array.dim() - 1 - side);
    }
    return array.to(at::kFloat).contiguous();
}

std::string unpack(zip_t* archive, const zip_stat_t& member, const Bytes& zip)
{
    if (member.size > limits::arrayBytes.most) {
        throw FileError(*zip.file, "an array is larger than the limit of " +
                                       std::to_string(limits::arrayBytes.most >> 20) + " MiB");
    }
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive, member.index, 0),
                                                                   zip_fclose);
    std::string plain(member.size, '\0');
    // The checksum is compared on reading past the end.
    if (char past = 0; !stream ||
                       std::cmp_not_equal(zip_fread(stream.get(), plain.data(), plain.size()), plain.size()) ||
                       zip_fread(stream.get(), &past, 1) != 0) {
        throw zip.damaged("its checksum is wrong");
    }
    return plain;
}

} // namespace

Tensor readNpy(const Path& file)
{
    const std::string contents = readFile(file, limits::arrayBytes.most);
    return parseNpy({contents, &file});
}

NamedTensors readNpz(const Path& file, const std::vector<std::string>& names)
{
    requireReadableFile(file);
    const Bytes zip{{}, &file};
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive) {
        throw zip.damaged("it is cut short, or not a zip file");
    }
    NamedTensors arrays;
    zip_stat_t member;
    for (zip_uint64_t index = 0; zip_stat_index(archive.get(), index, 0, &member) == 0; ++index) {
        const std::string name = Path(member.name).stem();
        if (const bool isWanted = std::ranges::count(names, name) > 0;
            isWanted || zip_get_num_entries(archive.get(), 0) == 1) {
            arrays[isWanted ? name : names.front()] = parseNpy({unpack(archive.get(), member, zip), &file});
        }
    }
    return arrays;
}

} // namespace cnm::inline features
