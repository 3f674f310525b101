#include "study/caption_source.h"

#include "base/files.h"
#include "metrics/results_file.h"
#include "text/tokeniser.h"

#include <ranges>

namespace cnm {

CaptionSource::CaptionSource(const Path& path)
{
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        m_captions = readCaptionTexts(path);
    } else if (lowerCase(path.extension().string()) == ".json") {
        std::tie(m_captions, m_keyOfFileName) = readCaptionsById(path);
    } else {
        m_captions = readCaptionRows(path);
    }
    if (m_captions.empty()) {
        throw FileError(path, "it has no captions");
    }
    // A table may name photos by a longer path than ours. A file name that two rows share stands for neither.
    for (const auto& [key, captions] : m_captions) {
        if (const std::string name = Path(key).filename(); name != key && !m_keyOfFileName.emplace(name, key).second) {
            m_keyOfFileName[name].clear();
        }
    }
}

std::vector<std::string> CaptionSource::of(const std::string& photo) const
{
    const Path path(photo);
    const std::string stem = path.stem();
    std::vector<std::string> keys{photo, Path(path).replace_extension(), path.filename(), stem};
    if (const auto named = m_keyOfFileName.find(path.filename()); named != m_keyOfFileName.end()) {
        keys.push_back(named->second);
    } else if (const size_t digits = stem.find_last_not_of("0123456789") + 1; digits < stem.size()) {
        keys.push_back(stem.substr(std::min(stem.find_first_not_of('0', digits), stem.size() - 1)));
    }
    const auto key = std::ranges::find_if(keys, [this](const std::string& one) { return m_captions.contains(one); });
    return key == keys.end() ? std::vector<std::string>() : m_captions.at(*key);
}

std::vector<std::vector<std::string>> CaptionSource::all() const
{
    const auto captions = std::views::values(m_captions);
    return {captions.begin(), captions.end()};
}

} // namespace cnm
