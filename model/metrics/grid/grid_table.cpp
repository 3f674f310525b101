#include "metrics/grid/grid_table.h"

#include "base/limits.h"
#include "base/spreadsheet_numbers.h"
#include "base/table.h"
#include "text/unicode.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace cnm::inline metrics {
namespace {

constexpr double maxNumber = 1e12;

std::vector<std::string> numberKeys()
{
    std::vector<std::string> keys(gridMetrics.size());
    std::ranges::transform(gridMetrics, keys.begin(), &GridMetric::key);
    keys.insert(keys.end(), {ciderLowKey, ciderHighKey, parametersKey, millisecondsKey, bestEpochKey});
    return keys;
}

std::string keyOfHeader(const std::string& header)
{
    std::string key = columnKey(header);
    if (key.starts_with("bleu_")) {
        key.erase(4, 1);
    }
    return key == "cider_d" ? "cider" : key;
}

bool isHeader(const TableRow& row)
{
    return std::ranges::count(row.cells, "backbone", keyOfHeader) > 0 &&
           std::ranges::count(row.cells, "attention", keyOfHeader) > 0;
}

class RowParser {
public:
    RowParser(Path file, const TableRow& header) : m_file(std::move(file)), m_width(header.cells.size())
    {
        for (size_t column = 0; column < header.cells.size(); ++column) {
            const std::string key = keyOfHeader(header.cells[column]);
            const bool isRead = std::ranges::count(m_keys, key) > 0 || key == "backbone" || key == "attention";
            if (!m_columns.emplace(key, column).second && isRead) {
                throw FileError(m_file, header.line, "there are two columns named " + key);
            }
        }
        if (std::ranges::none_of(gridMetrics,
                                 [&](const GridMetric& metric) { return m_columns.contains(metric.key); })) {
            throw FileError(m_file, header.line, "there is no column named cider, bleu1 to bleu4, or rouge_l");
        }
    }

    void noticeNumbers(const TableRow& line)
    {
        for (const std::string& key : m_keys) {
            m_numbers.notice(cell(line, key));
        }
    }

    GridRow parse(const TableRow& line)
    {
        if (line.cells.size() > m_width) {
            throw FileError(m_file, line.line, "it has more cells than the header; is a decimal comma not in quotes?");
        }
        GridRow row{name(line, "backbone"), name(line, "attention"), cell(line, "seed")};
        if (!cell(line, "beam").empty()) {
            const double beam = number(line, "beam");
            if (beam < 1 || beam > 1000 || beam != std::floor(beam)) {
                throw FileError(m_file, line.line, "beam must be a whole number from 1 to 1000");
            }
            row.beam = static_cast<int>(beam);
        }
        for (const std::string& key : m_keys) {
            if (!isAbsent(cell(line, key))) {
                row.numbers[key] = number(line, key);
            }
        }
        const std::string seed = row.seed.ends_with(".0") ? row.seed.substr(0, row.seed.size() - 2) : row.seed;
        if (!m_seen.emplace(row.backbone, row.attention, spellingKey(seed), row.beam).second) {
            throw FileError(m_file, line.line,
                            row.backbone + " with " + row.attention + " is there twice; give each run its own seed");
        }
        return row;
    }

private:
    static bool isAbsent(const std::string& text)
    {
        static const std::set<std::string> marks{"", "_", "–", "—", "na", "nan", "n/a", "#n/a"};
        return marks.contains(columnKey(text));
    }

    [[nodiscard]] std::string cell(const TableRow& line, const std::string& key) const
    {
        return m_columns.contains(key) ? line.cell(m_columns.at(key)) : "";
    }

    /// A name keeps its first spelling, whatever its case further down.
    std::string name(const TableRow& line, const std::string& key)
    {
        const std::string text = composed(withoutFormulaGuard(cell(line, key)));
        auto& known = m_names[key];
        if (text.empty()) {
            throw FileError(m_file, line.line, "the " + key + " is empty");
        }
        const std::string& first = known.try_emplace(columnKey(spellingKey(text)), text).first->second;
        if (known.size() > limits::gridNames) {
            throw FileError(m_file, line.line, key + " has more than " + std::to_string(limits::gridNames) + " names");
        }
        return first;
    }

    [[nodiscard]] double number(const TableRow& line, const std::string& key) const
    {
        const std::optional<double> value = m_numbers.read(cell(line, key));
        if (!value || std::abs(*value) > maxNumber) {
            throw FileError(m_file, line.line, key + " is \"" + cell(line, key).substr(0, 40) + "\", not a number");
        }
        return *value;
    }

    Path m_file;
    size_t m_width;
    SpreadsheetNumbers m_numbers;
    std::vector<std::string> m_keys = numberKeys();
    std::map<std::string, size_t> m_columns;
    std::map<std::string, std::map<std::string, std::string>> m_names;
    std::set<std::tuple<std::string, std::string, std::string, int>> m_seen;
};

} // namespace

GridTable readGridTable(const Path& file)
{
    const std::vector<TableRow> lines = readTable(file, isHeader, limits::gridRows);
    if (lines.size() < 2) {
        throw FileError(file, lines.empty() ? "it has no header with the columns backbone, attention and cider"
                                            : "it has no rows under its header");
    }
    RowParser parser(file, lines.front());
    std::ranges::for_each(lines, [&](const TableRow& line) { parser.noticeNumbers(line); });
    GridTable table;
    for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
        if (line->cells != lines.front().cells) { // Joined files repeat their header.
            table.push_back(parser.parse(*line));
        }
    }
    return table;
}

std::string gridTableToCsv(const GridTable& table)
{
    std::vector<std::string> keys = numberKeys();
    std::erase_if(keys, [&](const std::string& key) {
        return std::ranges::none_of(table, [&](const GridRow& row) { return row.numbers.contains(key); });
    });
    std::string text = "backbone,attention,seed,beam";
    for (const std::string& key : keys) {
        text += "," + key;
    }
    for (const GridRow& row : table) {
        text += "\n" + csvCell(row.backbone) + "," + csvCell(row.attention) + "," + csvCell(row.seed) + "," +
                (row.beam > 0 ? std::to_string(row.beam) : "");
        for (const std::string& key : keys) {
            text += "," + (row.numbers.contains(key) ? decimal(row.numbers.at(key), 2) : "");
        }
    }
    return text + "\n";
}

std::vector<std::string> namesIn(const GridTable& table, std::string GridRow::* field)
{
    std::vector<std::string> names;
    for (const GridRow& row : table) {
        if (std::ranges::count(names, row.*field) == 0) {
            names.push_back(row.*field);
        }
    }
    return names;
}

} // namespace cnm::inline metrics
