#include "studio/pages/study/results_view.h"

#include "export/study_export.h"
#include "study/report/report_tables.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QPaintEvent>
#include <QScrollArea>
#include <QTextBrowser>

namespace cnm::inline studio_pages {
namespace {

constexpr int piesWidth = 464;

} // namespace

class ResultsView::Pies : public QWidget {
public:
    void setReport(const StudyReport& report)
    {
        m_sheet = {piesOf(report), piesWidth};
        setFixedSize(piesWidth, std::min(m_sheet.rowCount() * PieSheet::rowHeight, QWIDGETSIZE_MAX));
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const int last = std::min(m_sheet.rowCount() - 1, event->rect().bottom() / PieSheet::rowHeight);
        for (int row = event->rect().top() / PieSheet::rowHeight; row <= last; ++row) {
            painter.setTransform(QTransform::fromTranslate(0, row * PieSheet::rowHeight));
            m_sheet.paintRow(painter, Theme(palette()), row);
        }
    }

private:
    PieSheet m_sheet{{}, piesWidth};
};

ResultsView::ResultsView() : m_pies(named(new Pies, tr("Pie charts"))), m_tables(named(new QTextBrowser, tr("Results")))
{
    auto* scroller = named(new QScrollArea, tr("Pie charts"));
    scroller->setWidget(m_pies);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setBackgroundRole(QPalette::Base);
    scroller->setFixedWidth(piesWidth + 16);
    m_tables->setFrameShape(QFrame::NoFrame);
    m_tables->setFont(sizedFont(font(), 12));
    auto* layout = withoutMargins<QHBoxLayout>(this);
    layout->addWidget(new Card({}, scroller));
    layout->addWidget(new Card({}, m_tables), 1);
}

void ResultsView::setReport(const StudyReport& report)
{
    m_pies->setReport(report);
    m_tables->setHtml(qText(studyReportToHtml(report)));
}

} // namespace cnm::inline studio_pages
