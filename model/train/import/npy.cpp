#include "train/import/npy.h"

#include "base/files.h"

#include <zlib.h>

#include <charconv>
#include <cstring>

namespace cnm {
namespace {

constexpr uint64_t maxBytes = 256 << 20;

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
        if (side < 0 || std::cmp_greater(side, maxBytes) || __builtin_mul_overflow(size, side, &size) ||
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

/// The member whose entry in the zip file's directory starts at `entry`. Its own header may lack the sizes.
std::string unpack(const Bytes& zip, uint64_t entry)
{
    const uint64_t size = zip.number(entry + 24, 4);
    if (size > maxBytes) {
        throw FileError(*zip.file, "an array is larger than the limit of " + std::to_string(maxBytes >> 20) + " MiB");
    }
    const uint64_t header = zip.number(entry + 42, 4);
    std::string packed(
        zip.at(header + 30 + zip.number(header + 26, 2) + zip.number(header + 28, 2), zip.number(entry + 20, 4)));
    std::string plain(size, '\0');
    if (zip.number(entry + 10, 2) == 0) {
        plain = std::move(packed);
    } else {
        z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                        .avail_in = static_cast<uInt>(packed.size()),
                        .next_out = reinterpret_cast<Bytef*>(plain.data()),
                        .avail_out = static_cast<uInt>(plain.size())};
        inflateInit2(&stream, -MAX_WBITS);
        inflate(&stream, Z_FINISH); // A failure shows in the checksum.
        inflateEnd(&stream);
    }
    if (crc32(0, reinterpret_cast<const Bytef*>(plain.data()), static_cast<uInt>(plain.size())) !=
        zip.number(entry + 16, 4)) {
        throw zip.damaged("its checksum is wrong");
    }
    return plain;
}

} // namespace

Tensor readNpy(const Path& file)
{
    const std::string contents = readFile(file, maxBytes);
    return parseNpy({contents, &file});
}

NamedTensors readNpz(const Path& file, const std::vector<std::string>& names)
{
    const std::string contents = readFile(file, maxBytes);
    const Bytes zip{contents, &file};
    const size_t end = contents.rfind("PK\x05\x06");
    if (end == std::string::npos) {
        throw zip.damaged("it is cut short, or not a zip file");
    }
    const uint64_t members = zip.number(end + 10, 2);
    NamedTensors arrays;
    uint64_t entry = zip.number(end + 16, 4);
    for (uint64_t member = 0; member < members; ++member) {
        const uint64_t nameSize = zip.number(entry + 28, 2);
        const std::string name = Path(zip.at(entry + 46, nameSize)).stem();
        if (const bool isWanted = std::ranges::count(names, name) > 0; isWanted || members == 1) {
            const std::string plain = unpack(zip, entry);
            arrays[isWanted ? name : names.front()] = parseNpy({plain, &file});
        }
        entry += 46 + nameSize + zip.number(entry + 30, 2) + zip.number(entry + 32, 2);
    }
    return arrays;
}

} // namespace cnm
