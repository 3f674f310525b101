#pragma once

#include "study/report/report.h"

#include <QWidget>

class QScrollArea;
class QTextBrowser;

namespace cnm::inline studio_pages {

/// A report's pies beside its tables.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView();

    void setReport(const StudyReport& report);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Pies;

    Pies* m_pies;
    QScrollArea* m_scroller;
    QTextBrowser* m_tables;
};

} // namespace cnm::inline studio_pages
