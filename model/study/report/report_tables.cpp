#include "study/report/report_tables.h"

#include "base/json/json.h"
#include "base/table.h"
#include "text/markup.h"

#include <QString>

namespace cnm::inline study {
namespace {

ReportTable pairTable(const CriterionResult& criterion)
{
    ReportTable table{criterion.name + ": A against B, in percent with 95% intervals",
                      2,
                      {{"A", "B", "Votes", "Identical", "A wins", "Tie", "B wins", "Lead of A", "p (Holm)"}}};
    for (const PairResult& pair : criterion.pairs) {
        table.rows.push_back({pair.one, pair.other, std::to_string(pair.votes()), std::to_string(pair.identical),
                              withInterval(pair.winRate, 100, 0), withInterval(pair.tieRate, 100, 0),
                              withInterval(pair.lossRate, 100, 0), withInterval(pair.margin, 100, 0),
                              pText(pair.adjustedP)});
    }
    return table;
}

ReportTable rankingTable(const CriterionResult& criterion)
{
    ReportTable table{
        criterion.name + ": Bradley-Terry ranking", 1, {{"System", "Strength in log-odds (95% interval)"}}};
    for (const auto& [system, strength] : criterion.ranking) {
        table.rows.push_back({system, withInterval(strength, 1, 2)});
    }
    if (!criterion.rankingNote.empty()) {
        table.notes.push_back(criterion.rankingNote);
    }
    const RaterAgreement& agreement = criterion.agreement;
    table.notes.push_back(agreement.nominal ? "Krippendorff's alpha is " + decimal(*agreement.nominal, 2) +
                                                  " (nominal) and " + decimal(agreement.ordinal.value_or(0), 2) +
                                                  " (ordinal), over " + std::to_string(agreement.items) + " items."
                                            : "Agreement undefined: " + agreement.whyUndefined + ".");
    if (criterion.ciderAgreement) {
        table.notes.push_back("CIDEr-D takes the raters' side in " + withInterval(*criterion.ciderAgreement, 100, 0) +
                              " percent of " + std::to_string(criterion.ciderVotes) + " votes; chance is 50.");
    }
    return table;
}

ReportTable meanTable(const CriterionResult& criterion)
{
    ReportTable table{criterion.name + ": mean scores", 1, {{"System", "Mean (95% interval)"}}};
    for (const auto& [system, mean] : criterion.ranking) {
        table.rows.push_back({system, scoreWithInterval(mean)});
    }
    const RaterAgreement& agreement = criterion.agreement;
    table.notes.push_back(agreement.interval ? "Krippendorff's alpha is " + decimal(*agreement.interval, 2) +
                                                   ", over " + std::to_string(agreement.items) + " captions."
                                             : "Agreement undefined: " + agreement.whyUndefined + ".");
    if (criterion.ciderCorrelation) {
        table.notes.push_back("The correlation with CIDEr-D is " + decimal(*criterion.ciderCorrelation, 2) + ", over " +
                              std::to_string(criterion.ciderVotes) + " captions.");
    }
    return table;
}

ReportTable differenceTable(const CriterionResult& criterion)
{
    ReportTable table{criterion.name + ": A less B, on the same photos",
                      2,
                      {{"A", "B", "Photos", "Difference (95% interval)", "p (Holm)"}}};
    for (const ScoreDifference& pair : criterion.differences) {
        table.rows.push_back({pair.one, pair.other, std::to_string(pair.photos), scoreWithInterval(pair.difference),
                              pText(pair.adjustedP)});
    }
    return table;
}

void addErrorTables(const StudyReport& report, std::vector<ReportTable>& tables)
{
    ReportTable kinds{"Captions with an error, in percent with 95% intervals", 1, {{"System", "Any error"}}};
    ReportTable modules{"Which module spoke the words that raters marked",
                        2,
                        {{"System", "Module", "Words seen", "Marked", "Percent (95% interval)"}}};
    std::ranges::copy(report.errorTags, std::back_inserter(kinds.rows.front()));
    for (const SystemErrors& errors : report.errors) {
        kinds.rows.push_back({errors.system, withInterval(errors.anyError, 100, 0)});
        std::ranges::transform(errors.byTag, std::back_inserter(kinds.rows.back()),
                               [](const Estimate& rate) { return withInterval(rate, 100, 0); });
        for (const ModuleErrors& module : errors.byModule) {
            modules.rows.push_back({errors.system, QString::fromStdString(module.module).toUpper().toStdString(),
                                    std::to_string(module.words), std::to_string(module.marked),
                                    withInterval(module.rate, 100, 0)});
        }
    }
    tables.insert(tables.end(), {kinds, modules});
}

std::vector<ReportTable> allTables(const StudyReport& report)
{
    std::vector<ReportTable> tables = criterionTables(report);
    addErrorTables(report, tables);
    std::erase_if(tables, [](const ReportTable& table) { return table.rows.size() == 1; });
    if (!report.raters.empty()) {
        tables.push_back(raterTable(report));
    }
    return tables;
}

std::string html(const std::string& text)
{
    return QString::fromStdString(fitForXml(text)).toHtmlEscaped().toStdString();
}

/// A number, or the heading of one, is never broken in two.
std::string cellToHtml(const std::string& cell, size_t row, bool isNumber)
{
    return std::string("<td") + (row % 2 == 0 ? " bgcolor='#18808080'" : "") +
           (isNumber ? " align=right style='padding-right:7px; white-space:pre'>" : " style='padding-right:7px'>") +
           html(cell) + "</td>";
}

QString oneLine(const std::string& text)
{
    return QString::fromStdString(text).simplified();
}

std::string tableToText(const ReportTable& table)
{
    std::vector<qsizetype> widths(table.rows.front().size());
    for (const auto& row : table.rows) {
        std::ranges::transform(row, widths, widths.begin(), [](const std::string& cell, qsizetype width) {
            return std::max(width, oneLine(cell).size());
        });
    }
    QString text = "\n" + oneLine(table.title) + "\n";
    for (const auto& row : table.rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            const QString cell = oneLine(row[column]);
            text += "  " + (column < table.textColumns ? cell.leftJustified(widths[column])
                                                       : cell.rightJustified(widths[column]));
        }
        text += '\n';
    }
    for (const std::string& note : table.notes) {
        text += "  " + oneLine(note) + "\n";
    }
    return text.toStdString();
}

std::string scoresToCsv(const StudyReport& report)
{
    const auto cells = [](const Margin& estimate) {
        return decimal(estimate.value, 4) + "," +
               (estimate.standardError ? decimal(estimate.interval.low, 4) + "," + decimal(estimate.interval.high, 4)
                                       : ",");
    };
    const char* end = report.isSimulated ? ",yes\n" : ",no\n";
    std::string text = "criterion,system,less_system,mean,mean_low,mean_high,p,p_holm,simulated\n";
    for (const CriterionResult& criterion : report.criteria) {
        for (const auto& [system, mean] : criterion.ranking) {
            text += csvCell(criterion.name) + "," + csvCell(system) + ",," + cells(mean) + ",," + end;
        }
        for (const ScoreDifference& pair : criterion.differences) {
            text += csvCell(criterion.name) + "," + csvCell(pair.one) + "," + csvCell(pair.other) + "," +
                    cells(pair.difference) + "," + toText(pair.difference.p) + "," + toText(pair.adjustedP) + end;
        }
    }
    return forSpreadsheet(text);
}

} // namespace

std::string withInterval(const Estimate& estimate, double scale, int places)
{
    return decimal(scale * estimate.value, places) + " (" + decimal(scale * estimate.interval.low, places) + ", " +
           decimal(scale * estimate.interval.high, places) + ")";
}

std::string pText(double p)
{
    return p < 0.001 ? "<0.001" : decimal(p, 3);
}

std::string scoreWithInterval(const Margin& estimate)
{
    return estimate.standardError ? withInterval(estimate, 1, 2) : decimal(estimate.value, 2);
}

std::vector<ReportTable> criterionTables(const StudyReport& report)
{
    std::vector<ReportTable> tables;
    for (const CriterionResult& criterion : report.criteria) {
        tables.push_back(criterion.isScored ? meanTable(criterion) : pairTable(criterion));
        tables.push_back(criterion.isScored ? differenceTable(criterion) : rankingTable(criterion));
    }
    return tables;
}

ReportTable raterTable(const StudyReport& report)
{
    ReportTable table{"Raters",
                      1,
                      {{"Rater", report.isScored() ? "Scores" : "Votes", "Left : right", "p of side", "Seconds an item",
                        "Checks failed", "Skipped", "Counted"}}};
    for (const RaterResult& rater : report.raters) {
        const RaterConduct& conduct = rater.conduct;
        table.rows.push_back(
            {rater.name, std::to_string(rater.votes),
             std::to_string(rater.lefts) + " : " + std::to_string(rater.rights), pText(rater.sideP),
             rater.medianSeconds ? decimal(*rater.medianSeconds, 1) : "-",
             conduct.checks > 0 ? std::to_string(conduct.failedChecks) + " of " + std::to_string(conduct.checks) : "-",
             std::to_string(conduct.skipped), conduct.isExcluded ? "no" : "yes"});
        for (const std::string& flag : rater.flags) {
            table.notes.push_back("Flagged: " + rater.name + " " + flag + ".");
        }
    }
    for (auto row = table.rows.begin(); report.isScored() && row != table.rows.end(); ++row) {
        row->erase(row->begin() + 2, row->begin() + 4); // Scores have no sides.
    }
    return table;
}

std::string studyReportToText(const StudyReport& report)
{
    std::string text = report.title + "\n";
    for (const CriterionResult& criterion : report.criteria) {
        text +=
            (&criterion == &report.criteria.front() ? "\n" : "") + oneLine(verdictOf(criterion)).toStdString() + "\n";
    }
    for (const ReportTable& table : allTables(report)) {
        text += tableToText(table);
    }
    return text + "\n" + methodsOf(report) + "\n";
}

std::string studyReportToHtml(const StudyReport& report)
{
    std::string text;
    for (const ReportTable& table : allTables(report)) {
        text += "<h4>" + html(table.title) + "</h4><table cellspacing=0 cellpadding=3>";
        for (size_t index = 0; index < table.rows.size(); ++index) {
            text += index == 0 ? "<thead><tr style='font-weight:600'>" : "<tr>";
            for (size_t column = 0; const std::string& cell : table.rows[index]) {
                text += cellToHtml(cell, index, column++ >= table.textColumns);
            }
            text += index == 0 ? "</tr></thead>" : "</tr>";
        }
        text += "</table>";
        for (const std::string& note : table.notes) {
            text += "<p style='margin:4px 0'>" + html(note) + "</p>";
        }
    }
    return text + "<h4>Methods</h4><p>" + html(methodsOf(report)) + "</p>";
}

std::string studyReportToCsv(const StudyReport& report)
{
    if (report.isScored()) {
        return scoresToCsv(report);
    }
    std::string text = "criterion,system_a,system_b,votes,wins,ties,losses,identical";
    for (const char* name : {",win_rate", ",tie_rate", ",loss_rate", ",lead"}) {
        text.append(name).append(name).append("_low").append(name).append("_high");
    }
    text += ",p,p_holm,simulated\n";
    for (const CriterionResult& criterion : report.criteria) {
        for (const PairResult& pair : criterion.pairs) {
            text += csvCell(criterion.name) + "," + csvCell(pair.one) + "," + csvCell(pair.other);
            for (const int count : {pair.votes(), pair.wins, pair.ties, pair.losses, pair.identical}) {
                text += "," + std::to_string(count);
            }
            for (const Estimate& rate :
                 {pair.winRate, pair.tieRate, pair.lossRate, static_cast<const Estimate&>(pair.margin)}) {
                text += "," + decimal(rate.value, 4) + "," + decimal(rate.interval.low, 4) + "," +
                        decimal(rate.interval.high, 4);
            }
            text +=
                "," + toText(pair.margin.p) + "," + toText(pair.adjustedP) + (report.isSimulated ? ",yes\n" : ",no\n");
        }
    }
    return forSpreadsheet(text);
}

} // namespace cnm::inline study
