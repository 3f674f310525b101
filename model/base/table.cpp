#include "base/table.h"

#include "base/files.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <csv.h>
#include <optional>
#include <utility>

namespace cnm::inline base {
namespace {

constexpr size_t maxTitleLines = 30;

bool looksLikeFormula(std::string_view text)
{
    return text.find_first_of("=+-@\t\r") == 0;
}

class RowReader {
public:
    RowReader(std::string_view text, char separator) : m_rest(text), m_cellEnds{separator, '\r', '\n'}
    {
        csv_init(&m_parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
        csv_set_delim(&m_parser, separator);
        csv_set_blk_size(&m_parser, 1 << 16);
    }
    ~RowReader() { csv_free(&m_parser); }
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;

    /// The next row that is not blank.
    std::optional<TableRow> next()
    {
        for (m_row = {}; m_row.cells.empty() && !m_rest.empty();) {
            m_row = {m_line};
            m_column = 0;
            for (m_isWhole = false; !m_isWhole && !m_rest.empty(); ++m_line) {
                parseLine();
            }
            if (csv_fini(&m_parser, addCell, nullptr, this) != 0) {
                m_openQuoteLine = m_row.line;
                m_row.cells.emplace_back("\"");
            }
        }
        return m_row.cells.empty() ? std::nullopt : std::optional(std::move(m_row));
    }

    /// The line of a quotation mark that is never closed, or 0.
    [[nodiscard]] size_t openQuoteLine() const { return m_openQuoteLine; }

private:
    static void addCell(void* bytes, size_t size, void* reader)
    {
        auto& self = *static_cast<RowReader*>(reader);
        const std::string text(static_cast<const char*>(bytes), size);
        // A quotation that runs over lines and then stops in mid-cell began with a stray mark.
        if (!self.m_afterStrayQuote.empty() && text.find_first_of("\r\n") != std::string::npos) {
            self.m_openQuoteLine = self.m_row.line;
        }
        // One past the limit shows that the row is too wide, and the rest take no memory.
        self.m_column = std::min<size_t>(self.m_column + 1, limits::tableColumns + 1);
        if (std::string cell = trimmed(text + std::exchange(self.m_afterStrayQuote, {}));
            !cell.empty() || self.m_column > limits::tableColumns) {
            self.m_row.cells.resize(self.m_column);
            self.m_row.cells.back() = std::move(cell);
        }
    }

    void parseLine()
    {
        const auto endRow = [](int, void* reader) { static_cast<RowReader*>(reader)->m_isWhole = true; };
        const size_t end = std::min(m_rest.find_first_of("\r\n"), m_rest.size());
        std::string_view line = m_rest.substr(0, end + (m_rest.substr(end).starts_with("\r\n") ? 2 : 1));
        m_rest.remove_prefix(line.size());
        // The parser stops at a quotation mark in mid-cell, as in 12" pizza. Spreadsheets take the rest as it stands.
        for (size_t stop = 0;
             (stop = csv_parse(&m_parser, line.data(), line.size(), addCell, endRow, this)) < line.size();) {
            const size_t first = line.substr(0, stop).find_last_not_of(' ') + 1;
            m_afterStrayQuote = line.substr(first, line.find_first_of(m_cellEnds, stop) - first);
            line.remove_prefix(first + m_afterStrayQuote.size());
        }
    }

    csv_parser m_parser{};
    std::string_view m_rest;
    std::string m_cellEnds;
    std::string m_afterStrayQuote;
    TableRow m_row;
    bool m_isWhole = false;
    size_t m_column = 0;
    size_t m_line = 1;
    size_t m_openQuoteLine = 0;
};

} // namespace

std::vector<TableRow> readTable(const Path& file, const std::function<bool(const TableRow&)>& isStart,
                                const limits::Limit& rowsUnderStart)
{
    const std::string text = readTextFile(file, limits::tableBytes);
    for (const char separator : {'\t', ';', ',', '|'}) {
        RowReader reader(text, separator);
        auto row = reader.next();
        while (row && row->line <= maxTitleLines && !isStart(*row)) {
            row = reader.next();
        }
        if (!row || !isStart(*row)) {
            continue;
        }
        std::vector<TableRow> rows;
        for (size_t cells = 0; row; row = reader.next()) {
            cells += row->cells.size();
            for (const auto& [count, limit] :
                 {std::pair(rows.size(), rowsUnderStart), std::pair(row->cells.size(), limits::tableColumns),
                  std::pair(cells, limits::tableCells)}) {
                if (count > limit) {
                    throw FileError(file, row->line, limit.passed());
                }
            }
            if (reader.openQuoteLine() > 0) {
                throw FileError(file, reader.openQuoteLine(), "a quotation mark is not closed");
            }
            rows.push_back(std::move(*row));
        }
        return rows;
    }
    return {};
}

std::string describeRepeatedRows(const std::vector<size_t>& lines)
{
    const std::string first = "line " + std::to_string(lines.front());
    return lines.size() == 1 ? "The row on " + first + " repeats an earlier one, and is counted once."
                             : std::to_string(lines.size()) + " rows repeat earlier ones, the first on " + first +
                                   ", and each is counted once.";
}

std::string csvQuoted(const std::string& text)
{
    std::string cell;
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell.find_first_of(",;|\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csvCell(const std::string& text)
{
    return csvQuoted(looksLikeFormula(text) ? "'" + text : text);
}

std::string withoutFormulaGuard(const std::string& cell)
{
    return cell.starts_with('\'') && looksLikeFormula(cell.substr(1)) ? cell.substr(1) : cell;
}

std::string forSpreadsheet(const std::string& csv)
{
    return std::ranges::all_of(csv, [](unsigned char byte) { return byte < 0x80; }) ? csv : "\xEF\xBB\xBF" + csv;
}

std::string decimal(double value, int places)
{
    std::array<char, 400> text{};
    const std::string written(text.data(),
                              std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, places).ptr);
    return written.starts_with('-') && written.find_first_not_of("-0.") == std::string::npos ? written.substr(1)
                                                                                             : written;
}

std::string columnKey(const std::string& header)
{
    std::string key = header;
    std::ranges::transform(key, key.begin(), [](unsigned char c) {
        return static_cast<char>(c == ' ' || c == '-' ? '_' : std::tolower(c));
    });
    return key;
}

} // namespace cnm::inline base
