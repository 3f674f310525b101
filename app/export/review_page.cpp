#include "export/review_page.h"

#include "base/limits.h"
#include "base/plural.h"
#include "export/figure_files.h"
#include "folder/review.h"
#include "photo/photo.h"
#include "text/sentence.h"

namespace cnm::inline exports {
namespace {

constexpr int photoSide = 560;

std::string escaped(const std::string& text)
{
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

std::string imageOf(const Path& file, const PhotoRecord& record, const Monitor& monitor)
{
    try {
        const QImage photo = readPhoto(file, photoSide).image;
        // An empty alt says that the picture is decorative, so one without a caption has none.
        const bool hasAlt = !record.caption().empty() || record.review() == Review::Decorative;
        return "<img" + (hasAlt ? " alt=\"" + escaped(asSentence(record.caption())) + "\"" : "") +
               " src=\"data:image/jpeg;base64," + encoded(photo, "jpeg", 80).toBase64().toStdString() + "\">";
    } catch (const Error& error) {
        if (record.failure.empty()) {
            monitor.message(error.what());
        }
        return "<p class=\"absent\">This photo could not be opened.</p>";
    }
}

std::string figureOf(const Path& file, const PhotoRecord& record, const Monitor& monitor)
{
    const std::string review = record.reviewName();
    const std::string status = statusOf(record);
    const std::string caption = record.caption().empty() ? "<p class=\"absent\">No caption.</p>"
                                                         : "<p>" + escaped(asSentence(record.caption())) + "</p>";
    return "<figure class=\"" + review + "\">" + imageOf(file, record, monitor) + "<figcaption>" + caption +
           "<small><b>" + review + "</b> " + (status.empty() || status == review ? "" : escaped(status) + " · ") +
           escaped(record.name) + "</small></figcaption></figure>\n";
}

} // namespace

void requireRoomOnPage(const Path& page, size_t photos)
{
    if (photos > limits::reviewPagePhotos) {
        throw FileError(page, "with " + counted(photos, "photo") + " " + limits::reviewPagePhotos.passed() +
                                  ", so make a page of fewer");
    }
}

std::string reviewPage(const PhotoFolder& folder, const Monitor& monitor)
{
    std::string figures;
    for (size_t index = 0; index < folder.records.size(); ++index) {
        throwIfStopped(monitor.stop);
        figures += figureOf(folder.fileOf(index), folder.records[index], monitor);
        monitor.progress({"Writing the page", static_cast<int64_t>(index) + 1, std::ssize(folder.records)});
    }
    std::string filters;
    const auto addFilter = [&](const std::string& name, ptrdiff_t count) {
        filters += R"(<input type="radio" name="filter" id=")" + name + (filters.empty() ? "\" checked" : "\"") +
                   "><label for=\"" + name + "\">" + name + " " + std::to_string(count) + "</label>\n";
    };
    addFilter("all", std::ssize(folder.records));
    for (const std::string_view name : reviewNames) {
        addFilter(std::string(name), std::ranges::count(folder.records, name, &PhotoRecord::reviewName));
    }
    const std::string name = folder.folder.filename();
    return filledPage("review.html", {{"TITLE", escaped(name.empty() ? "Captions" : "Captions of " + name)},
                                      {"FILTERS", filters},
                                      {"FIGURES", figures}});
}

} // namespace cnm::inline exports
