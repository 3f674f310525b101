#include "cli/desktop/review_output.h"

#include "export/review_page.h"
#include "text/photo_names.h"

namespace cnm::cli {
namespace {

/// A link to a photo counts as a photo of the folder that it lies in.
Path placeOf(const Path& photo)
{
    return std::filesystem::weakly_canonical(std::filesystem::absolute(photo).parent_path()) / photo.filename();
}

} // namespace

bool isWebPageName(const Path& file)
{
    return suffixOf(file) == ".html" || suffixOf(file) == ".htm";
}

ReviewOutput::ReviewOutput(const Path& file, bool overwrites, size_t photos) : m_file(file, "review page", overwrites)
{
    requireRoomOnPage(file, photos);
}

void ReviewOutput::recallReviews(std::vector<PhotoRecord>& records, const std::vector<std::string>& paths,
                                 bool isRecursive)
{
    std::map<Path, bool> folders; // Whether each is entered recursively.
    for (std::error_code ignored; const Path path : paths) {
        if (std::filesystem::is_directory(path, ignored)) {
            folders[path] = isRecursive;
        } else if (std::filesystem::exists(path, ignored)) {
            folders.emplace(placeOf(path).parent_path(), false);
        }
    }
    std::map<Path, PhotoRecord> known;
    for (const auto& [path, isEntered] : folders) {
        const PhotoFolder opened = PhotoFolder::open(path, isEntered);
        for (const PhotoRecord& record : opened.records) {
            known[placeOf(opened.folder / record.name)] = record;
        }
    }
    for (PhotoRecord& record : records) {
        const PhotoRecord& stored = known[placeOf(record.name)];
        record.corrected = stored.corrected;
        record.verdict = stored.verdict;
    }
}

void ReviewOutput::write(std::vector<PhotoRecord> records, const Monitor& monitor) const
{
    if (std::ranges::all_of(records, &PhotoRecord::lacksCaption)) {
        return;
    }
    Path common = placeOf(records.front().name).parent_path();
    for (const PhotoRecord& record : records) {
        while (*placeOf(record.name).lexically_relative(common).begin() == "..") {
            common = common.parent_path();
        }
    }
    for (PhotoRecord& record : records) {
        record.name = placeOf(record.name).lexically_relative(common);
    }
    m_file.write(reviewPage({common, std::move(records)}, monitor));
}

} // namespace cnm::cli
