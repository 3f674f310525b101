#pragma once

#include "base/error.h"

#include <functional>
#include <vector>

namespace cnm {

struct TableRow {
    size_t line = 0;
    std::vector<std::string> cells; ///< Trimmed, and without empty ones at the end.

    /// Empty past the end of the row.
    [[nodiscard]] std::string cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

/// The rows of a CSV file (RFC 4180) of at most 1 GiB, from the first that `isStart` accepts, without blank ones. The
/// separator is the comma, semicolon, tab or bar under which there is such a row. Without one, the result is empty.
std::vector<TableRow> readTable(const Path& file, const std::function<bool(const TableRow&)>& isStart);

/// "image_name" for "Image Name".
std::string columnKey(const std::string& header);

} // namespace cnm
