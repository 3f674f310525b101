#include "study/photo_places.h"

#include <algorithm>

namespace cnm::inline study {
namespace {

namespace fs = std::filesystem;

/// At each depth, so that a study that was moved to the top of a large disk fails quickly.
constexpr size_t mostFolders = 20'000;

std::vector<Path> foldersAlong(const Path& way, const Path& start)
{
    std::vector<Path> folders{start};
    for (const Path& step : way) {
        std::vector<Path> next;
        for (std::error_code ignored; const Path& folder : folders) {
            if (step != "*") {
                next.push_back((folder / step).lexically_normal());
                continue;
            }
            for (fs::directory_iterator entry(folder, ignored);
                 entry != fs::directory_iterator() && next.size() < mostFolders; entry.increment(ignored)) {
                if (entry->is_directory(ignored)) {
                    next.push_back(entry->path());
                }
            }
        }
        folders = std::move(next);
    }
    return folders;
}

Path folderOf(const Path& study)
{
    return fs::absolute(study).lexically_normal().parent_path();
}

} // namespace

Path maskedPathToPhoto(const Path& photo, const Path& study)
{
    Path way;
    for (const Path& step : fs::absolute(photo).lexically_normal().lexically_relative(folderOf(study)).parent_path()) {
        way /= step == ".." ? ".." : "*";
    }
    return way / photo.filename();
}

std::optional<Path> MaskedPathFinder::find(const Path& way, const std::function<bool(const Path&)>& isWanted)
{
    const auto [entry, isNew] = m_foldersByWay.try_emplace(way.parent_path());
    std::vector<Path>& folders = entry->second;
    if (isNew) {
        folders = foldersAlong(way.parent_path(), folderOf(m_study));
    }
    const auto found =
        std::ranges::find_if(folders, [&](const Path& folder) { return isWanted(folder / way.filename()); });
    if (found == folders.end()) {
        return std::nullopt;
    }
    std::iter_swap(folders.begin(), found); // The next photo is likely there too.
    return folders.front() / way.filename();
}

} // namespace cnm::inline study
