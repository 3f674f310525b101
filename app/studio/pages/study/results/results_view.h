#pragma once

#include "study/report/report.h"

#include <QWidget>

class QButtonGroup;
class QTextBrowser;

namespace cnm::inline studio_pages {

/// A report as charts, as the paper's pies, or as tables.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView();

    void setReport(const StudyReport& report);
    [[nodiscard]] bool showsPies() const;

private:
    class Charts;

    Charts* m_charts;
    QTextBrowser* m_tables;
    QButtonGroup* m_ways;
    QString m_html;
};

} // namespace cnm::inline studio_pages
