#include "folder/scan.h"

#include "base/temporary_file.h"
#include "data/photo_files.h"
#include "data/sidecars.h"
#include "photo/heif.h"
#include "photo/other_formats.h"
#include "text/photo_names.h"
#include "text/tokeniser.h"
#include "video/sources.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace cnm::inline folder {
namespace {

namespace fs = std::filesystem;

bool startsLikeAPhoto(const Path& file)
{
    using namespace std::string_view_literals;
    // Closing a study that this process has open would drop SQLite's locks on it.
    if (const std::string suffix = suffixOf(file); suffix.starts_with(".sqlite") || suffix == ".db") {
        return false;
    }
    std::string head(16, '\0');
    std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
    const auto starts = [&](std::string_view mark) { return head.starts_with(mark); };
    return std::ranges::any_of(std::array{"\xFF\xD8\xFF"sv, "\x89PNG"sv, "GIF8"sv}, starts) ||
           (starts("RIFF") && head.substr(8, 4) == "WEBP") || isHeif(head) ||
           // Camera RAW files start like a TIFF, and "BM" is too little to go by, so these need to have no suffix.
           (!file.has_extension() && std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "BM"sv}, starts));
}

class Scanner {
public:
    Scanner(bool isRecursive, Videos videos) : m_isRecursive(isRecursive), m_videos(videos) {}

    void enter(const Path& folder, std::error_code& error)
    {
        if (const Path real = fs::canonical(folder, error); !error && !m_entered.insert(real).second) {
            skip(folder, "a link to a folder that is listed already");
            return;
        }
        std::vector<fs::directory_entry> entries;
        for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            entries.push_back(*entry);
        }
        // Links go last, so that a folder is listed under its own name.
        std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) {
            return std::pair(entry.is_symlink(), std::string_view(entry.path().native()));
        });
        std::ranges::for_each(entries, [this](const fs::directory_entry& entry) { take(entry); });
    }

    FolderScan scan;

private:
    void skip(const Path& path, const std::string& why) { scan.skipped.push_back(path.string() + ": skipped, " + why); }

    void take(const fs::directory_entry& entry)
    {
        const Path& path = entry.path();
        std::error_code error;
        if (isAuthorNotes(path) || isTemporaryFile(path) || (hasSidecarSuffix(path) && entry.is_regular_file(error))) {
            return;
        }
        if (path.filename().string().starts_with('.')) {
            skip(path, "a hidden file");
        } else if (isSystemFolder(path) && entry.is_directory(error)) {
            skip(path, "a system folder");
        } else if (entry.is_directory(error)) {
            m_isRecursive ? enter(path, error) : skip(path, "a subfolder");
            if (error) {
                skip(path, "it cannot be read (" + error.message() + ")");
            }
        } else if (!entry.is_regular_file(error)) {
            skip(path, entry.is_symlink() ? "a link that leads to no file" : "not a regular file");
        } else if (hasPhotoSuffix(path) || startsLikeAPhoto(path)) {
            scan.photos.push_back(path);
        } else if (hasVideoSuffix(path)) {
            m_videos == Videos::Listed ? scan.videos.push_back(path) : skip(path, "a video");
        } else if (suffixOf(path) == ".csv" || suffixOf(path) == ".tsv") {
            scan.lists.push_back(path);
            skip(path, "a table");
        } else {
            const std::string why = whyPictureIsNotRead(path);
            skip(path, why.empty() ? "not a photo" : why);
        }
    }

    bool m_isRecursive;
    Videos m_videos;
    std::set<Path> m_entered;
};

} // namespace

FolderScan scanFolder(const Path& folder, bool isRecursive, Videos videos)
{
    Scanner scanner(isRecursive, videos);
    std::error_code error;
    scanner.enter(folder, error);
    if (error) {
        throw FileError(folder, "cannot be read (" + error.message() + ")");
    }
    std::ranges::sort(scanner.scan.photos, {}, [](const Path& photo) { return std::string_view(photo.native()); });
    return std::move(scanner.scan);
}

} // namespace cnm::inline folder
