#include "base/table.h"

#include "base/files.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>

namespace cnm {
namespace {

constexpr size_t maxTitleLines = 30;

bool looksLikeFormula(std::string_view text)
{
    return text.find_first_of("=+-@\t\r") == 0;
}

class RowReader {
public:
    RowReader(std::string_view text, char separator) : m_rest(text), m_ends{separator, '\r', '\n'} {}

    /// The next row that is not blank.
    std::optional<TableRow> next()
    {
        while (!m_rest.empty()) {
            TableRow row{m_line};
            do {
                row.cells.push_back(trimmed(cell()));
            } while (take(m_ends[0]));
            take('\r');
            take('\n');
            ++m_line;
            while (!row.cells.empty() && row.cells.back().empty()) {
                row.cells.pop_back();
            }
            if (!row.cells.empty()) {
                return row;
            }
        }
        return std::nullopt;
    }

    /// The line of a quotation mark that is never closed, or 0.
    [[nodiscard]] size_t openQuoteLine() const { return m_openQuoteLine; }

private:
    bool take(char wanted)
    {
        const bool isThere = m_rest.starts_with(wanted);
        m_rest.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    std::string_view takeUntil(std::string_view ends)
    {
        const std::string_view taken = m_rest.substr(0, m_rest.find_first_of(ends));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string cell()
    {
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(' '), m_rest.size()));
        std::string text;
        for (bool isFirst = true; take('"'); isFirst = false) {
            text += isFirst ? "" : "\"";
            text += takeUntil("\"");
            if (!take('"')) {
                m_openQuoteLine = m_line;
            }
        }
        const bool wasQuoted = !text.empty();
        const std::string_view rest = takeUntil(m_ends);
        // A quotation that runs over lines and then stops in mid-cell began with a stray mark.
        if (wasQuoted && !trimmed(rest).empty() && text.find_first_of("\r\n") != std::string::npos) {
            m_openQuoteLine = m_line;
        }
        m_line += static_cast<size_t>(std::ranges::count(text, '\n'));
        return text.append(rest);
    }

    std::string_view m_rest;
    std::string m_ends;
    size_t m_line = 1;
    size_t m_openQuoteLine = 0;
};

} // namespace

std::vector<TableRow> readTable(const Path& file, const std::function<bool(const TableRow&)>& isStart,
                                std::uintmax_t maxBytes)
{
    const std::string text = readTextFile(file, maxBytes);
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
        for (; row; row = reader.next()) {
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

std::string latexText(const std::string& text)
{
    static const std::map<char, const char*> commands{{'\\', "\\textbackslash{}"},
                                                      {'~', "\\textasciitilde{}"},
                                                      {'^', "\\textasciicircum{}"},
                                                      {'<', "\\textless{}"},
                                                      {'>', "\\textgreater{}"},
                                                      {'|', "\\textbar{}"},
                                                      {'[', "{[}"},
                                                      {'*', "{*}"},
                                                      {'\n', " "},
                                                      {'\r', " "}};
    std::string escaped;
    for (const char c : text) {
        if (commands.contains(c)) {
            escaped += commands.at(c);
        } else {
            escaped +=
                std::string_view("&%$#_{}").find(c) != std::string_view::npos ? std::string{'\\', c} : std::string{c};
        }
    }
    return escaped;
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

} // namespace cnm
