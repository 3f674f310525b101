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

constexpr int threePies = 464;
constexpr int onePie = 160;
constexpr int tablesWidth = 640;

} // namespace

class ResultsView::Pies : public QWidget {
public:
    void setReport(const StudyReport& report)
    {
        m_groups = piesOf(report);
        layOut(m_width);
    }

    void layOut(int width)
    {
        m_width = width;
        m_sheet = {m_groups, width};
        setFixedSize(width, std::min(m_sheet.rowCount() * PieSheet::rowHeight, QWIDGETSIZE_MAX));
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
    std::vector<PieGroup> m_groups;
    int m_width = threePies;
    PieSheet m_sheet{{}, threePies};
};

ResultsView::ResultsView()
    : m_pies(named(new Pies, tr("Pie charts"))), m_scroller(named(new QScrollArea, tr("Pie charts"))),
      m_tables(named(new QTextBrowser, tr("Results")))
{
    m_scroller->setWidget(m_pies);
    m_scroller->setFrameShape(QFrame::NoFrame);
    m_scroller->setBackgroundRole(QPalette::Base);
    m_tables->setFrameShape(QFrame::NoFrame);
    m_tables->setFont(sizedFont(font(), 12));
    auto* layout = withoutMargins<QHBoxLayout>(this);
    layout->addWidget(new Card({}, m_scroller));
    layout->addWidget(new Card({}, m_tables), 1);
}

void ResultsView::setReport(const StudyReport& report)
{
    m_pies->setReport(report);
    m_tables->setHtml(qText(studyReportToHtml(report)));
}

void ResultsView::resizeEvent(QResizeEvent* /*event*/)
{
    m_pies->layOut(width() - threePies < tablesWidth ? onePie : threePies);
    m_scroller->setFixedWidth(m_pies->width() + 16);
}

} // namespace cnm::inline studio_pages
