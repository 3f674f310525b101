#include "study/votes.h"

#include "base/limits.h"
#include "base/spreadsheet_numbers.h"
#include "base/table.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cnm::inline study {
namespace {

constexpr std::array requiredColumns{"rater", "image", "criterion", "system_a", "system_b", "choice"};

class VoteReader {
public:
    explicit VoteReader(const TableRow& header) : m_width(header.cells.size())
    {
        for (size_t column = 0; column < header.cells.size(); ++column) {
            m_isAmbiguous |= !m_columns.emplace(columnKey(header.cells[column]), column).second &&
                             std::ranges::count(requiredColumns, columnKey(header.cells[column])) > 0;
        }
    }

    [[nodiscard]] bool isComplete() const
    {
        return std::ranges::all_of(requiredColumns, [this](const char* key) { return m_columns.contains(key); });
    }

    [[nodiscard]] bool isAmbiguous() const { return m_isAmbiguous; }

    void noticeNumbers(const TableRow& row) { m_numbers.notice(cell(row, "seconds")); }

    void read(const TableRow& row, VoteSet& set)
    {
        if (row.cells.size() > m_width) {
            throw Error("it has more cells than there are columns, so put quotation marks around a name that holds the "
                        "separator");
        }
        const auto index = [&](NameIndex& names, const char* key) { return names.indexOf(required(row, key)); };
        const Vote vote{set.raters.indexOf(firstSpelling(m_raters, required(row, "rater"))),
                        set.images.indexOf(firstSpelling(m_images, required(row, "image"))),
                        index(set.criteria, "criterion"),
                        index(set.systems, "system_a"),
                        index(set.systems, "system_b"),
                        parseChoice(required(row, "choice")),
                        isYes(row, "identical"),
                        seconds(row)};
        requireOneSpelling(m_criteria, set.criteria[vote.criterion]);
        requireOneSpelling(m_systems, set.systems[vote.left]);
        requireOneSpelling(m_systems, set.systems[vote.right]);
        if (vote.left == vote.right) {
            throw Error("it compares " + set.systems[vote.left] + " with itself");
        }
        if (vote.isIdentical && vote.choice != VoteChoice::Tie) {
            throw Error("identical captions can only tie");
        }
        if (std::cmp_greater(set.systems.size(), limits::votedSystems.most) ||
            std::cmp_greater(set.criteria.size(), limits::votedCriteria.most)) {
            throw Error(limits::votedSystems.passed() + " and " + limits::votedCriteria.text());
        }
        set.isSimulated |= isYes(row, "simulated");
        set.conduct[vote.rater].isExcluded |= isYes(row, "excluded");
        // The same two captions on swapped sides are another question, which some studies ask on purpose.
        const auto [earlier, isNew] =
            m_seen.try_emplace({vote.rater, vote.image, vote.criterion, vote.left, vote.right}, vote.choice, row.line);
        if (isNew) {
            set.votes.push_back(vote);
        } else if (earlier->second.first == vote.choice) {
            m_repeatedLines.push_back(row.line);
        } else {
            throw Error(set.raters[vote.rater] + " answers the same question otherwise on line " +
                        std::to_string(earlier->second.second) + ", so remove the row that should not count");
        }
    }

    [[nodiscard]] std::vector<std::string> notes() const
    {
        std::vector<std::string> notes;
        if (!m_repeatedLines.empty()) {
            notes.push_back(describeRepeatedRows(m_repeatedLines));
        }
        if (!m_respelt.empty()) {
            const auto& [other, first] = *m_respelt.begin();
            const std::string more = ". In all, " + std::to_string(m_respelt.size()) +
                                     " spellings of raters and photos are joined to earlier ones";
            notes.push_back("\"" + other + "\" is taken for \"" + first + "\"" + (m_respelt.size() > 1 ? more : "") +
                            ".");
        }
        return notes;
    }

private:
    using Spellings = std::unordered_map<std::string, std::string>;

    const std::string& firstSpelling(Spellings& known, const std::string& name)
    {
        std::string key = spellingKey(name);
        std::ranges::replace(key, '\\', '/');
        const std::string& first = known.try_emplace(key.starts_with("./") ? key.substr(2) : key, name).first->second;
        if (first != name) {
            m_respelt.emplace(name, first);
        }
        return first;
    }

    static void requireOneSpelling(Spellings& known, const std::string& name)
    {
        if (const std::string& first = known.try_emplace(spellingKey(name), name).first->second; first != name) {
            throw Error("\"" + name + "\" differs from \"" + first +
                        "\" only in case or spacing, so spell them alike or rename one");
        }
    }

    [[nodiscard]] std::string cell(const TableRow& row, const char* key) const
    {
        const auto column = m_columns.find(key);
        return column == m_columns.end() ? "" : withoutFormulaGuard(row.cell(column->second));
    }

    [[nodiscard]] std::string required(const TableRow& row, const char* key) const
    {
        std::string text = cell(row, key);
        if (text.empty()) {
            throw Error(std::string("its ") + key + " is empty");
        }
        return composed(text);
    }

    [[nodiscard]] bool isYes(const TableRow& row, const char* key) const
    {
        return std::ranges::count(std::array{"yes", "true", "1"}, lowerCase(cell(row, key))) > 0;
    }

    [[nodiscard]] float seconds(const TableRow& row) const
    {
        const std::string text = lowerCase(cell(row, "seconds"));
        if (text.empty() || text == "na" || text == "n/a" || text == "nan") {
            return 0;
        }
        const std::optional<double> value = m_numbers.read(text);
        if (!value || *value < 0 || *value > std::numeric_limits<float>::max()) {
            throw Error("\"" + text.substr(0, 40) + "\" is not a number of seconds");
        }
        return static_cast<float>(*value);
    }

    size_t m_width;
    SpreadsheetNumbers m_numbers;
    std::map<std::string, size_t, std::less<>> m_columns;
    bool m_isAmbiguous = false;
    Spellings m_raters;
    Spellings m_images;
    Spellings m_criteria;
    Spellings m_systems;
    std::map<std::string, std::string> m_respelt;
    std::map<std::array<int, 5>, std::pair<VoteChoice, size_t>> m_seen; ///< Each question's answer and line.
    std::vector<size_t> m_repeatedLines;
};

} // namespace

const char* choiceName(VoteChoice choice)
{
    return std::array{"a", "tie", "b"}.at(static_cast<size_t>(choice));
}

VoteChoice parseChoice(const std::string& text)
{
    static const std::map<std::string, VoteChoice> choices{
        {"a", VoteChoice::Left},        {"left", VoteChoice::Left},      {"model_a", VoteChoice::Left},
        {"system_a", VoteChoice::Left}, {"b", VoteChoice::Right},        {"right", VoteChoice::Right},
        {"model_b", VoteChoice::Right}, {"system_b", VoteChoice::Right}, {"tie", VoteChoice::Tie},
        {"same", VoteChoice::Tie},      {"equal", VoteChoice::Tie},      {"draw", VoteChoice::Tie}};
    const auto found = choices.find(columnKey(text));
    if (found == choices.end()) {
        throw Error("the choice \"" + text.substr(0, 40) + "\" is not a, b or tie");
    }
    return found->second;
}

int NameIndex::indexOf(const std::string& name)
{
    const auto [place, isNew] = m_indices.emplace(name, size());
    if (isNew) {
        m_names.push_back(name);
    }
    return place->second;
}

VoteSet readVoteTable(const Path& file)
{
    const auto rows = readTable(file, [](const TableRow& row) { return VoteReader(row).isComplete(); }, limits::votes);
    if (rows.empty()) {
        throw FileError(file,
                        "it has no row that names the columns rater, image, criterion, system_a, system_b and choice");
    }
    if (rows.size() == 1) {
        throw FileError(file, "it has no votes");
    }
    VoteSet set{.title = file.stem()};
    VoteReader reader(rows.front());
    if (reader.isAmbiguous()) {
        throw FileError(file, rows.front().line, "two columns have the same name");
    }
    std::ranges::for_each(rows, [&](const TableRow& row) { reader.noticeNumbers(row); });
    for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
        try {
            // Files that were joined end to end repeat their header.
            if (row->cells != rows.front().cells) {
                reader.read(*row, set);
            }
        } catch (const Error& error) {
            throw FileError(file, row->line, error.what());
        }
    }
    set.notes = reader.notes();
    return set;
}

std::string votesToCsv(const VoteSet& set)
{
    const auto flag = [](bool isSet) { return isSet ? ",yes" : ",no"; };
    std::string text = "rater,image,criterion,system_a,system_b,choice,seconds,identical,excluded,simulated\n";
    for (const Vote& vote : set.votes) {
        for (const std::string& name : {set.raters[vote.rater], set.images[vote.image], set.criteria[vote.criterion],
                                        set.systems[vote.left], set.systems[vote.right]}) {
            text.append(csvCell(name)).append(",");
        }
        text.append(choiceName(vote.choice)).append(",").append(vote.seconds > 0 ? decimal(vote.seconds, 3) : "");
        text.append(flag(vote.isIdentical))
            .append(flag(set.conduct.contains(vote.rater) && set.conduct.at(vote.rater).isExcluded));
        text.append(flag(set.isSimulated)).append("\n");
    }
    return forSpreadsheet(text);
}

} // namespace cnm::inline study
