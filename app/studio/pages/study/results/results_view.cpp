#include "studio/pages/study/results/results_view.h"

#include "export/study_charts.h"
#include "study/report/report_tables.h"
#include "widgets/controls/card.h"

#include <QButtonGroup>
#include <QPaintEvent>
#include <QRadioButton>
#include <QScrollBar>
#include <QTextBrowser>

namespace cnm::inline studio_pages {
namespace {

enum ResultsWay : uint8_t { AsCharts, AsTables, AsPies };

} // namespace

class ResultsView::Charts : public QWidget {
public:
    void setReport(const StudyReport& report)
    {
        m_report = report;
        QStringList verdicts;
        for (const CriterionResult& criterion : report.criteria) {
            verdicts << qText(verdictOf(criterion));
        }
        setAccessibleDescription(verdicts.join(' '));
        layOut();
    }

    void setShowsPies(bool showsPies)
    {
        m_showsPies = showsPies;
        layOut();
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { layOut(); }

    void paintEvent(QPaintEvent* event) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const Theme theme(palette());
        if (m_strips.empty()) {
            painter.setPen(theme.faintText);
            painter.drawText(rect(), Qt::AlignCenter, tr("The results appear here as raters answer."));
        }
        for (int top = 0; const auto& [height, paint, heightKept] : m_strips) {
            if (top <= event->rect().bottom() && top + height >= event->rect().top()) {
                painter.setTransform(QTransform::fromTranslate(0, top));
                paint(painter, theme);
            }
            top += height;
        }
    }

private:
    void layOut()
    {
        m_strips = (m_showsPies ? pieCharts : rankingCharts)(m_report, width() - 8);
        int total = 0;
        std::ranges::for_each(m_strips, [&](const ChartStrip& strip) { total += strip.height; });
        setMinimumHeight(std::min(total, QWIDGETSIZE_MAX));
        update();
    }

    StudyReport m_report;
    bool m_showsPies = false;
    std::vector<ChartStrip> m_strips;
};

ResultsView::ResultsView()
    : m_charts(named(new Charts, tr("Charts of the results"))), m_tables(named(new QTextBrowser, tr("Results"))),
      m_ways(new QButtonGroup(this))
{
    m_tables->setFrameShape(QFrame::NoFrame);
    m_tables->setFont(sizedFont(font(), 12));
    QScrollArea* scroller = named(scrolling(m_charts), m_charts->accessibleName());
    scroller->setFocusPolicy(Qt::StrongFocus);
    auto* views = new QStackedWidget;
    views->addWidget(scroller);
    views->addWidget(m_tables);
    auto* row = new QHBoxLayout;
    for (int way = 0; const QString& title : {tr("Charts"), tr("Tables and methods"), tr("The paper's pies")}) {
        m_ways->addButton(new QRadioButton(title), way);
        row->addWidget(m_ways->button(way++));
    }
    row->addStretch();
    m_ways->button(AsCharts)->setChecked(true);
    connect(m_ways, &QButtonGroup::idClicked, this, [=, this](int way) {
        views->setCurrentIndex(way == AsTables ? 1 : 0);
        m_charts->setShowsPies(way == AsPies);
    });
    addTo(withoutMargins<QVBoxLayout>(this), {{new Card({}, views), 1}, row});
}

bool ResultsView::showsPies() const
{
    return m_ways->checkedId() == AsPies;
}

void ResultsView::setReport(const StudyReport& report)
{
    if (report.isScored() && showsPies()) {
        m_ways->button(AsCharts)->click();
    }
    m_ways->button(AsPies)->setVisible(!report.isScored());
    m_charts->setReport(report);
    if (const QString html = qText(studyReportToHtml(report)); html != m_html) {
        const int place = m_tables->verticalScrollBar()->value(); // Answers come in while the user reads.
        m_tables->setHtml(m_html = html);
        m_tables->verticalScrollBar()->setValue(place);
    }
}

} // namespace cnm::inline studio_pages
