#include "widgets/trace/comparison_view.h"

#include "widgets/painters/edit_description.h"
#include "widgets/painters/region_painter.h"

#include <QMouseEvent>

namespace cnm::inline widgets_trace {

ComparisonView::ComparisonView(Playback* timeline) : FrameView(timeline)
{
    setAccessibleName(tr("Comparison"));
    setMouseTracking(true);
    setMinimumSize(360, 220);
}

void ComparisonView::compare(const std::vector<ComparedCaption>& captions, size_t baseline)
{
    m_baseline = baseline;
    m_painter = captions.empty() ? ComparisonPainter() : ComparisonPainter(captions, baseline, size());
    playback().setTrace(m_painter.table().timeline());
    if (!captions.empty()) {
        playback().restOn(m_painter.tellingColumn());
    }
}

void ComparisonView::pointAt(size_t photo, int region)
{
    m_hoveredPhoto = photo;
    playback().setHoveredRegion(region);
    update();
}

QString ComparisonView::paintedText() const
{
    QStringList lines;
    for (size_t row = 0; const ComparedCaption& caption : m_painter.captions()) {
        lines << QStringList{letterOf(row), caption.title, whatIfLine(*caption.trace), m_painter.verdictOn(row),
                             qText(caption.trace->sentence())}
                     .join(' ')
                     .simplified();
        ++row;
    }
    return lines.join('\n');
}

void ComparisonView::paintFrame(QPainter& painter, const Theme& theme)
{
    m_painter.paint(painter, theme, frame(), m_hoveredPhoto);
}

void ComparisonView::resizeEvent(QResizeEvent* /*event*/)
{
    if (!m_painter.captions().empty()) {
        m_painter = {m_painter.captions(), m_baseline, size()};
    }
}

void ComparisonView::mousePressEvent(QMouseEvent* event)
{
    choosePartAt(event->position());
}

void ComparisonView::mouseMoveEvent(QMouseEvent* event)
{
    pointAt(0, noRegion);
    for (size_t photo = 0; photo < m_painter.captions().size(); ++photo) {
        if (const QRectF place = m_painter.photoRect(photo); place.contains(event->position())) {
            pointAt(photo, regionAt(*m_painter.captions()[photo].trace, place, event->position()));
        }
    }
}

} // namespace cnm::inline widgets_trace
