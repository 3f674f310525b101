#pragma once

#include "study/report/report.h"

/// A report for people to read. One set of tables is set as plain text and as HTML.
namespace cnm::inline study {

struct ReportTable {
    std::string title;
    size_t textColumns = 1;                     ///< The rest are numbers.
    std::vector<std::vector<std::string>> rows; ///< The first is the header.
    std::vector<std::string> notes;
};

/// Such as "41 (38, 44)".
std::string withInterval(const Estimate& estimate, double scale, int places);
/// Without an interval if it has no standard error.
std::string scoreWithInterval(const Margin& estimate);
std::string pText(double p);

std::vector<ReportTable> criterionTables(const StudyReport& report);
ReportTable raterTable(const StudyReport& report);

std::string studyReportToText(const StudyReport& report);
/// The methods, and one table of all criteria that fits a column of a two-column paper. Needs the booktabs package.
std::string studyReportToLatex(const StudyReport& report);
/// The part of HTML that QTextDocument reads, without the title.
std::string studyReportToHtml(const StudyReport& report);
/// One row for each criterion and pair, and for each mean score, with plain numbers.
std::string studyReportToCsv(const StudyReport& report);

} // namespace cnm::inline study
