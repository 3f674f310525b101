#include "data/formats/formats.h"

#include "base/files.h"
#include "base/table.h"
#include "text/unicode.h"

#include <algorithm>
#include <set>

namespace cnm::inline data {

bool isPhotoKey(const std::string& key)
{
    static const std::set<std::string> keys{"image",    "image_name", "image_file", "image_path", "file",  "file_name",
                                            "filename", "filepath",   "file_path",  "path",       "photo", "picture"};
    return keys.contains(key);
}

bool promptIsCaption(const std::vector<std::string>& names)
{
    static const std::set<std::string> harmless{"", "prompt", "id", "image_id", "split", "width", "height"};
    return std::ranges::all_of(names, [](const std::string& name) {
        return isPhotoKey(columnKey(name)) || harmless.contains(columnKey(name));
    });
}

std::string quotedNames(const std::vector<std::string>& names)
{
    constexpr size_t mostNamed = 8;
    constexpr size_t longest = 60;
    std::string text;
    for (size_t index = 0; index < std::min(names.size(), mostNamed); ++index) {
        text += (index > 0 ? ", " : "") + (names[index].size() > longest ? "a long one" : '"' + names[index] + '"');
    }
    return names.size() > mostNamed ? text + " and " + std::to_string(names.size() - mostNamed) + " more" : text;
}

std::string plainId(const std::string& id)
{
    const std::string text = trimmed(id);
    return text.find_first_not_of("0123456789") == std::string::npos ? spellingKey(text) : text;
}

std::string plainPhotoName(std::string name)
{
    std::ranges::replace(name, '\\', '/');
    return Path(name).lexically_normal();
}

} // namespace cnm::inline data
