#include "widgets/trace/words/caption_view.h"

#include "trace/confidence_words.h"
#include "widgets/painters/narration.h"

#include <QMouseEvent>

namespace cnm::inline widgets_trace {

CaptionView::CaptionView(Playback* playback) : FrameView(playback)
{
    setMouseTracking(true);
    setAccessibleName(tr("Caption"));
    connect(playback, &Playback::traceChanged, this, &CaptionView::layOut);
    layOut();
}

void CaptionView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    update();
}

void CaptionView::markWords(std::vector<bool> marks)
{
    m_marks = std::move(marks);
    update();
}

QRectF CaptionView::wordRect(int word) const
{
    return m_caption.cells().at(static_cast<size_t>(word));
}

QString CaptionView::partName(int part) const
{
    const Word& word = frame().wordAt(part);
    return (isDoubtful(word) ? tr("%1, doubtful. %2") : tr("%1. %2")).arg(qText(word.text), narrate(frame().at(part)));
}

void CaptionView::layOut()
{
    m_caption = {frame(), font(), 1.0 * width()};
    setFixedHeight(qRound(m_caption.height()));
    setAccessibleDescription(frame().trace ? QString::fromStdString(frame().trace->sentence()) : QString());
}

void CaptionView::paintFrame(QPainter& painter, const Theme& theme)
{
    if (!frame().trace) {
        painter.setFont(sizedFont(font(), 17));
        painter.setPen(theme.faintText);
        painter.drawText(rect(), Qt::AlignCenter, m_placeholder);
    }
    m_caption.paint(painter, theme, frame(), m_marks);
}

int CaptionView::wordAt(QPointF point) const
{
    const auto found =
        std::ranges::find_if(m_caption.cells(), [point](const QRectF& cell) { return cell.contains(point); });
    return found == m_caption.cells().end() ? -1 : static_cast<int>(found - m_caption.cells().begin());
}

void CaptionView::mousePressEvent(QMouseEvent* event)
{
    if (const int word = wordAt(event->position()); word >= 0) {
        playback().seek(word);
    }
}

void CaptionView::mouseMoveEvent(QMouseEvent* event)
{
    setCursor(wordAt(event->position()) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (event->buttons().testFlag(Qt::LeftButton)) {
        mousePressEvent(event);
    }
}

void CaptionView::resizeEvent(QResizeEvent* /*event*/)
{
    layOut();
}

} // namespace cnm::inline widgets_trace
