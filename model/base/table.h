#pragma once

#include "base/error.h"
#include "base/limits.h"

#include <functional>
#include <vector>

namespace cnm::inline base {

struct TableRow {
    size_t line = 0;
    std::vector<std::string> cells; ///< Trimmed, and without empty ones at the end.

    /// Empty past the end of the row.
    [[nodiscard]] std::string cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

/// The rows of a CSV file (RFC 4180), from the first that `isStart` accepts, without blank ones. The
/// separator is the comma, semicolon, tab or bar under which there is such a row. Without one, the result is empty.
std::vector<TableRow> readTable(const Path& file, const std::function<bool(const TableRow&)>& isStart,
                                const limits::Limit& rowsUnderStart = limits::tableRows);

/// Tells the user that the rows on these lines repeat earlier ones, and count once.
std::string describeRepeatedRows(const std::vector<size_t>& lines);

/// "image_name" for "Image Name".
std::string columnKey(const std::string& header);

/// Text as a cell of a CSV file. What a spreadsheet would take for a formula gets an apostrophe in front.
std::string csvCell(const std::string& text);
std::string withoutFormulaGuard(const std::string& cell);
/// For a cell that was read from a table, and goes back as it was.
std::string csvQuoted(const std::string& text);

/// A whole CSV file as Excel needs it, which takes one without a byte order mark for the system's own encoding. Plain
/// ASCII stays as it is.
std::string forSpreadsheet(const std::string& csv);

/// With this many places after the point, whatever the locale.
std::string decimal(double value, int places);

} // namespace cnm::inline base
