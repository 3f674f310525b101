#include "cli/desktop/review_output.h"

#include "export/review_page.h"
#include "folder/saved_captions.h"
#include "text/photo_names.h"

namespace cnm::cli {

bool isWebPageName(const Path& file)
{
    return suffixOf(file) == ".html" || suffixOf(file) == ".htm";
}

ReviewOutput::ReviewOutput(const Path& file, bool overwrites, size_t photos) : m_file(file, "review page", overwrites)
{
    requireRoomOnPage(file, photos);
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
