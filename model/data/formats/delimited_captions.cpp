#include "data/formats/formats.h"

#include "base/files.h"
#include "base/table.h"
#include "data/authorship.h"
#include "data/photo_files.h"
#include "text/foreign_text.h"
#include "text/unicode.h"

#include <algorithm>
#include <map>
#include <set>

namespace cnm::inline data {
namespace {

struct Columns {
    std::optional<size_t> photo;
    std::vector<size_t> captions;
    std::map<std::string, size_t> others;

    [[nodiscard]] bool areComplete() const { return (photo || others.contains("image_id")) && !captions.empty(); }

    [[nodiscard]] std::string cellIn(const TableRow& row, const char* key) const
    {
        return others.contains(key) ? row.cell(others.at(key)) : "";
    }
};

Columns columnsOf(const TableRow& header)
{
    static const std::set<std::string> forCaptions{"caption", "text", "comment", "description", "sentence"};
    Columns columns;
    for (size_t column = 0; column < header.cells.size(); ++column) {
        const std::string key = columnKey(header.cells[column]);
        if (isPhotoKey(key) && !columns.photo) {
            columns.photo = column;
        } else if (forCaptions.contains(key.substr(0, key.find_last_not_of("0123456789_s") + 1))) {
            columns.captions.push_back(column);
        } else {
            columns.others.emplace(key, column);
        }
    }
    if (columns.captions.empty() && columns.others.contains("prompt") && promptIsCaption(header.cells)) {
        columns.captions = {columns.others["prompt"]};
    }
    return columns;
}

/// The rows are those under the header, which files that were joined end to end repeat.
std::pair<Columns, std::vector<TableRow>> openCaptionTable(const Path& file)
{
    TableRow nearest; // To a header, for the message if there is none.
    const auto likeness = [](const TableRow& row) {
        const Columns found = columnsOf(row);
        return std::tuple(found.photo || !found.captions.empty(), row.cells.size() > 1, row.line > 0);
    };
    auto rows = readTable(file, [&](const TableRow& row) {
        nearest = likeness(row) > likeness(nearest) ? row : nearest;
        // Further down, a photo's name would only mean that the header above it was not understood.
        return columnsOf(row).areComplete() ||
               (row.line == 1 && row.cells.size() > 1 && hasPhotoSuffix(row.cells.front()));
    });
    if (rows.empty()) {
        const std::string seen = ". Line " + std::to_string(nearest.line) + " has " + quotedNames(nearest.cells);
        throw FileError(
            file, R"(it has no row that names an image column and a caption column, such as "image" and "caption")" +
                      (nearest.line > 0 ? seen : ""));
    }
    Columns columns = columnsOf(rows.front());
    const size_t width = columns.areComplete() ? rows.front().cells.size() : 2;
    if (columns.areComplete()) {
        std::erase_if(rows, [header = rows.front().cells](const TableRow& row) { return row.cells == header; });
    } else {
        columns = {0, {1}};
    }
    for (const TableRow& row : rows) {
        if (row.cells.size() > width) {
            throw FileError(file, row.line,
                            "it has more cells than there are columns, so put quotation marks around a caption that "
                            "holds the separator");
        }
    }
    return {columns, std::move(rows)};
}

CaptionRow captionRowOf(const TableRow& row, const Columns& columns)
{
    CaptionRow read{row.line, columns.photo ? plainPhotoName(withoutFormulaGuard(row.cell(*columns.photo))) : "",
                    columns.cellIn(row, "split")};
    read.id = plainId(withoutFormulaGuard(columns.cellIn(row, "image_id")));
    for (const size_t column : columns.captions) {
        if (!row.cell(column).empty() || columns.captions.size() == 1) {
            std::ranges::move(captionsInCell(withoutFormulaGuard(row.cell(column))), std::back_inserter(read.captions));
        }
    }
    read.check = columns.cellIn(row, "check");
    read.review = columns.cellIn(row, "review");
    const std::string first = withoutFormulaGuard(row.cell(columns.captions.front()));
    read.isModels = isModelsCaption(first, columns.cellIn(row, "author"), read.check);
    read.isPersons = lowerCase(columns.cellIn(row, "author")) == "person";
    // What a person typed into a further column of a model's row is theirs.
    if (read.isModels && read.captions.size() > 1 && !read.check.empty()) {
        read.captions.erase(read.captions.begin());
        read.isModels = false;
    }
    return read;
}

/// It is a number, or it has a folder or a suffix.
bool isFormalName(const std::string& name)
{
    const std::string suffix = suffixOf(name);
    return name.find_first_not_of("0123456789") == std::string::npos || name.find('/') != std::string::npos ||
           (suffix.size() > 1 && suffix.find(' ') == std::string::npos);
}

/// A line break outside quotation marks leaves the rest of a caption where a photo's name belongs.
void requireOwnRow(const CaptionRow& row, const CaptionRow& first, ListedPhotos& photos)
{
    const std::string& name = row.name();
    const bool hasCaption = !std::ranges::all_of(row.captions, &std::string::empty);
    const bool isOdd =
        isFormalName(first.name()) && !isFormalName(name) && (!hasCaption || name.find(' ') != std::string::npos);
    if (name.empty() ? hasCaption : (name.ends_with('.') || isOdd) && photos.find(name).empty()) {
        throw Error((name.empty() ? "it names no photo" : '"' + name + "\" is no photo's name") +
                    ". If a caption runs over several lines, put quotation marks around it");
    }
}

} // namespace

CaptionTable readDelimitedCaptions(const Path& file)
{
    const auto [columns, rows] = openCaptionTable(file);
    CaptionTable table;
    ListedPhotos photos(file.parent_path());
    std::set<std::vector<std::string>> seen;
    std::vector<size_t> repeatedLines;
    for (const TableRow& row : rows) {
        if (!seen.insert(row.cells).second) {
            repeatedLines.push_back(row.line);
            continue;
        }
        try {
            table.rows.push_back(captionRowOf(row, columns));
            requireOwnRow(table.rows.back(), table.rows.front(), photos);
        } catch (const Error& error) {
            throw FileError(file, row.line, error.what());
        }
    }
    if (!repeatedLines.empty()) {
        table.notes.push_back(file.string() + ": " + describeRepeatedRows(repeatedLines));
    }
    return table;
}

} // namespace cnm::inline data
