#include "features/import/feature_source.h"

#include "base/files.h"
#include "base/limits.h"

#include <charconv>
#include <fstream>
#include <optional>
#include <ranges>
#include <unordered_map>

extern "C" {
#include <b64/cdecode.h>
}

namespace cnm::inline features {
namespace {

constexpr std::streamsize maxLineBytes = limits::featureLineBytes;
constexpr size_t fieldCount = 6;

/// Without blanks, a byte order mark, quotation marks, or the b'...' that Python 3 writes around bytes.
std::string_view bare(std::string_view field)
{
    constexpr std::string_view padding = " \r\"\xEF\xBB\xBF";
    field.remove_prefix(std::min(field.find_first_not_of(padding), field.size()));
    field = field.substr(0, field.find_last_not_of(padding) + 1);
    return field.starts_with("b'") && field.size() > 2 ? field.substr(2, field.size() - 3) : field;
}

template <typename Number>
std::optional<Number> numberIn(std::string_view field)
{
    Number number{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
    return error == std::errc() && end == field.data() + field.size() ? std::optional(number) : std::nullopt;
}

/// Undefined unless the text is base64 of a whole number of floats.
Tensor floatsIn(std::string_view text)
{
    text = text.substr(0, text.find_last_not_of('=') + 1);
    const int64_t size = std::ssize(text) * 3 / 4;
    const Tensor floats = at::empty({(size / 4) + 1}); // The decoder touches a byte past the last.
    base64_decodestate state;
    base64_init_decodestate(&state);
    // It passes over what is not base64, which then shows in the count.
    const auto decoded =
        base64_decode_block(text.data(), static_cast<int>(text.size()), static_cast<char*>(floats.data_ptr()), &state);
    return std::cmp_equal(decoded, size) && size % 4 == 0 ? floats.slice(0, 0, -1) : Tensor();
}

class BottomUpTsv : public FeatureSource {
public:
    BottomUpTsv(Path file, const Monitor& monitor) : m_file(std::move(file))
    {
        requireReadableFile(m_file);
        const auto size = static_cast<int64_t>(std::filesystem::file_size(m_file));
        std::ifstream stream(m_file, std::ios::binary);
        for (Line line{1}; line.offset < size; line.offset += line.size, ++line.number) {
            std::string start(64, '\0');
            start.resize(static_cast<size_t>(stream.read(start.data(), std::ssize(start)).gcount()));
            stream.clear();
            line.size = stream.seekg(line.offset).ignore(maxLineBytes, '\n').gcount();
            if (line.size == 0 || line.size >= maxLineBytes) {
                throw FileError(m_file, line.number,
                                "it cannot be read, or is longer than the limit of " + limits::featureLineBytes.text());
            }
            const std::string_view first = bare(std::string_view(start).substr(0, start.find_first_of("\t\n")));
            const auto id = numberIn<int64_t>(first);
            if (id && !m_lines.emplace(*id, line).second) {
                throw FileError(m_file, line.number, c10::str("image id ", *id, " is repeated"));
            }
            const bool isBlank = trimmed(start.substr(0, start.find('\n'))).empty();
            const bool isHeader = m_lines.empty() && first.ends_with("id");
            if (!id && !isBlank && !isHeader) {
                throw FileError(m_file, line.number, "it does not start with an image id and a tab");
            }
            monitor.progress({"Indexing " + m_file.filename().string(), line.offset + line.size, size});
            throwIfStopped(monitor.stop);
        }
    }

    [[nodiscard]] bool contains(int64_t id) const override { return m_lines.contains(id); }

    [[nodiscard]] ImportedRegions read(int64_t id) const override
    {
        const Line& line = m_lines.at(id);
        std::string text(static_cast<size_t>(line.size), '\0');
        std::ifstream(m_file, std::ios::binary).seekg(line.offset).read(text.data(), line.size);
        text.resize(text.find_last_not_of("\t\r\n") + 1);
        std::vector<std::string_view> fields;
        for (const auto field : std::views::split(text, '\t')) {
            fields.push_back(bare({field.begin(), field.end()}));
        }
        if (fields.size() != fieldCount) {
            throw FileError(m_file, line.number, c10::str("it has ", fields.size(), " fields instead of ", fieldCount));
        }
        const auto width = numberIn<float>(fields[1]);
        const auto height = numberIn<float>(fields[2]);
        const auto count = numberIn<int32_t>(fields[3]);
        if (!width || !height || !count || *count < 1) {
            throw FileError(m_file, line.number, "its width, height and box count must be positive numbers");
        }
        const Tensor corners = floatsIn(fields[4]);
        const Tensor features = floatsIn(fields[5]);
        if (!corners.defined() || corners.numel() != 4L * *count || !features.defined() || features.numel() == 0 ||
            features.numel() % *count != 0) {
            throw FileError(m_file, line.number,
                            c10::str("its boxes and features are not base64 of float32 for ", *count,
                                     " regions; the file may be cut short"));
        }
        return {features.view({*count, -1}), corners.view({*count, 4}), *width, *height,
                c10::str(m_file.string(), ": line ", line.number)};
    }

private:
    struct Line {
        size_t number = 0;
        std::streamoff offset = 0;
        std::streamsize size = 0;
    };

    Path m_file;
    std::unordered_map<int64_t, Line> m_lines;
};

} // namespace

std::unique_ptr<FeatureSource> openBottomUpTsv(const Path& file, const Monitor& monitor)
{
    return std::make_unique<BottomUpTsv>(file, monitor);
}

} // namespace cnm::inline features
