#include "data/photo_files.h"

#include "text/unicode.h"

#include <algorithm>

namespace cnm::inline data {

bool hasPhotoSuffix(const Path& file)
{
    static const std::set<std::string> suffixes{".jpg", ".jpeg", ".jfif", ".png",  ".webp", ".bmp", ".gif",
                                                ".tif", ".tiff", ".heic", ".heif", ".hif",  ".jpe", ".avif"};
    return suffixes.contains(suffixOf(file));
}

bool isSystemFolder(const Path& folder)
{
    static const std::set<std::string> names{"@eadir",
                                             "#recycle",
                                             "#snapshot",
                                             "@recycle",
                                             "@recently-snapshot",
                                             "@__thumb",
                                             "@tmp",
                                             "~snapshot",
                                             "$recycle.bin",
                                             "recycler",
                                             "system volume information",
                                             "found.000",
                                             "lost+found",
                                             "lost.dir",
                                             "__macosx",
                                             "network trash folder",
                                             "temporary items"};
    return names.contains(lowerCase(folder.filename().string())) || suffixOf(folder) == ".lrdata";
}

std::set<Path> filesUnder(const Path& folder)
{
    std::set<Path> files;
    using Walker = std::filesystem::recursive_directory_iterator;
    for (Walker entry(folder, std::filesystem::directory_options::skip_permission_denied); entry != Walker(); ++entry) {
        if (std::error_code ignored; entry->path().filename().string().starts_with('.') || isSystemFolder(*entry)) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored)) {
            files.insert(entry->path());
        }
    }
    return files;
}

std::vector<Path> photosUnder(const Path& folder)
{
    if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
        throw FileError(folder, "there is no such folder");
    }
    std::vector<Path> photos;
    std::ranges::copy_if(filesUnder(folder), std::back_inserter(photos), hasPhotoSuffix);
    return photos;
}

ListedPhotos::ListedPhotos(const Path& folder) : m_folders{folder}
{
    std::set<Path> others;
    for (std::error_code ignored; const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
        const Path name = entry.path().filename();
        if (const std::string lower = lowerCase(name.string());
            (lower.ends_with("images") || lower.ends_with("dataset") || lower == "photos") &&
            entry.is_directory(ignored)) {
            others.insert({folder / name, folder / name / name}); // An archive is often unpacked into its own name.
        }
    }
    m_folders.insert(m_folders.end(), others.rbegin(), others.rend());
}

Path ListedPhotos::find(const std::string& name)
{
    std::error_code ignored;
    for (const Path& folder : m_folders) {
        if (Path photo = photoInList(name, folder); std::filesystem::is_regular_file(photo, ignored)) {
            return photo;
        }
    }
    if (!m_byName) {
        for (const Path& folder : m_folders) {
            for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
                if (hasPhotoSuffix(entry) && !entry.path().filename().string().starts_with('.')) {
                    m_photos.push_back(folder / entry.path().filename());
                }
            }
        }
        m_byName.emplace(m_photos);
    }
    const auto match = m_byName->find(name);
    return match ? m_photos[match->photo] : "";
}

} // namespace cnm::inline data
