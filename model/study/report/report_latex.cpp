#include "study/report/report_tables.h"

#include "base/table.h"
#include "text/markup.h"

#include <QTextBoundaryFinder>

namespace cnm::inline study {
namespace {

/// A long name without spaces may break between any two letters, or it would run out of its cell.
std::string breakable(const std::string& text)
{
    constexpr int longestWhole = 10;
    std::string latex;
    for (const QString& word : QString::fromStdString(text).simplified().split(' ')) {
        latex += latex.empty() ? "" : " ";
        QTextBoundaryFinder letters(QTextBoundaryFinder::Grapheme, word);
        for (qsizetype from = 0; word.size() > longestWhole && letters.toNextBoundary() > 0;
             from = letters.position()) {
            latex += latexText(word.mid(from, letters.position() - from).toStdString()) + R"(\penalty500{})";
        }
        latex += word.size() > longestWhole ? "" : latexText(word.toStdString());
    }
    return latex;
}

std::string paragraphCell(const char* share, const std::string& latex)
{
    return std::string(R"(\parbox[t]{)") + share + R"(\columnwidth}{\raggedright\strut )" + latex + R"(\strut})";
}

std::string withMinusSigns(const std::string& numbers)
{
    return QString::fromStdString(latexText(numbers)).replace("{-}", "-").replace("-", "$-$").toStdString();
}

std::string rowsOfPairs(const CriterionResult& criterion)
{
    std::string rows;
    for (const PairResult& pair : criterion.pairs) {
        rows += paragraphCell("0.39", breakable(pair.one) + " vs.\\ " + breakable(pair.other)) + " & " +
                decimal(100 * pair.winRate.value, 0) + "/" + decimal(100 * pair.tieRate.value, 0) + "/" +
                decimal(100 * pair.lossRate.value, 0) + " & " + withMinusSigns(withInterval(pair.margin, 100, 0)) +
                (pair.adjustedP < 0.05 ? "$^*$" : R"(\phantom{$^*$})") + " \\\\\n";
    }
    return rows;
}

std::string rowsOfMeans(const CriterionResult& criterion)
{
    std::string rows;
    for (const auto& entry : criterion.ranking) {
        const auto against = std::ranges::find_if(criterion.differences, [&](const ScoreDifference& pair) {
            return pair.one == criterion.ranking.front().first && pair.other == entry.first;
        });
        rows += paragraphCell("0.33", breakable(entry.first)) + " & " +
                withMinusSigns(scoreWithInterval(entry.second)) + " & " +
                (against == criterion.differences.end() ? "--" : latexText(pText(against->adjustedP))) + " \\\\\n";
    }
    return rows;
}

} // namespace

std::string studyReportToLatex(const StudyReport& report)
{
    std::string text = "% Needs \\usepackage{booktabs}.\n\\paragraph{Methods.} " + latexText(methodsOf(report)) +
                       "\n\n\\begin{table}[t]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\n\\begin{tabular}"
                       "{@{}lrr@{}}\n\\toprule\n" +
                       (report.isScored() ? "System & Mean (95\\% CI) & $p$" : "Pair & W/T/L & Lead (95\\% CI)") +
                       " \\\\\n";
    for (const CriterionResult& criterion : report.criteria) {
        const auto alpha = criterion.isScored ? criterion.agreement.interval : criterion.agreement.nominal;
        text += "\\midrule\n\\multicolumn{3}{@{}l@{}}{" +
                paragraphCell("0.95", "\\textit{" + breakable(criterion.name) + "}" +
                                          (alpha ? " ($\\alpha = " + decimal(*alpha, 2) + "$)" : "")) +
                "} \\\\\n" + (criterion.isScored ? rowsOfMeans : rowsOfPairs)(criterion);
    }
    return text + "\\bottomrule\n\\end{tabular}\n\\caption{" + breakable(report.title) + ". " +
           (report.isScored() ? "Mean scores, with $p$ against the best system after Holm's correction."
                              : "Wins, ties and losses of the first system, and its lead, in percent. $^*$: $p < 0.05$ "
                                "after Holm's correction.") +
           " $\\alpha$ is Krippendorff's.}\n\\label{tab:human-evaluation}\n\\end{table}\n";
}

} // namespace cnm::inline study
