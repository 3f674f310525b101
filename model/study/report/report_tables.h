#pragma once

#include "study/report/report.h"

/// A report for people to read. One set of tables is set as plain text, LaTeX and HTML.
namespace cnm::inline study {

struct ReportTable {
    std::string title;
    size_t textColumns = 1;                     ///< The rest are numbers.
    std::vector<std::vector<std::string>> rows; ///< The first is the header.
    std::vector<std::string> notes;
};

std::vector<ReportTable> criterionTables(const StudyReport& report);
ReportTable raterTable(const StudyReport& report);

std::string studyReportToText(const StudyReport& report);
/// Needs the booktabs package.
std::string studyReportToLatex(const StudyReport& report);
/// The part of HTML that QTextDocument reads, without the title.
std::string studyReportToHtml(const StudyReport& report);
/// One row for each criterion and pair, with plain numbers.
std::string studyReportToCsv(const StudyReport& report);

} // namespace cnm::inline study
