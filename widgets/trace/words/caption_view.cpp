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
    return QTransform::fromScale(m_zoom, m_zoom).mapRect(m_caption.cells().at(static_cast<size_t>(word)));
}

QString CaptionView::partName(int part) const
{
    const Word& word = frame().wordAt(part);
    const QString doubted = word.assumed ? tr("%1, assumed. %2") : tr("%1, doubtful. %2");
    return (isDoubtful(word) ? doubted : tr("%1. %2")).arg(qText(word.text), narrate(frame().at(part)));
}

void CaptionView::layOut()
{
    // It grows with the window. In a low one a long caption shrinks, or it would leave no room for the photo.
    const double room = parentWidget() != nullptr ? parentWidget()->height() : 600;
    const double tallest = 0.28 * room;
    for (const double share : {1.0, 0.9, 0.8, 0.7, 0.6}) {
        const double zoom = m_zoom = share * std::clamp(room / 600, 0.85, 1.5);
        m_caption = {frame(), font(), width() / zoom};
        if (m_caption.height() * zoom <= tallest) {
            break;
        }
    }
    setFixedHeight(qRound(m_caption.height() * m_zoom));
    setAccessibleDescription(frame().trace ? qText(frame().trace->sentence()) : QString());
}

void CaptionView::paintFrame(QPainter& painter, const Theme& theme)
{
    if (!frame().trace) {
        setInk(painter, theme.faintText, 17);
        painter.drawText(rect(), Qt::AlignCenter, m_placeholder);
    }
    painter.scale(m_zoom, m_zoom);
    m_caption.paint(painter, theme, frame(), m_marks);
}

void CaptionView::mousePressEvent(QMouseEvent* event)
{
    if (const int word = partAt(event->position()); word >= 0) {
        playback().seek(word);
        if (event->type() == QEvent::MouseButtonPress) {
            Q_EMIT wordClicked(event->button(), mapToGlobal(wordRect(word).bottomLeft().toPoint()));
        }
    }
}

void CaptionView::mouseMoveEvent(QMouseEvent* event)
{
    setCursor(partAt(event->position()) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (event->buttons().testFlag(Qt::LeftButton)) {
        mousePressEvent(event);
    }
}

bool CaptionView::event(QEvent* event)
{
    if (event->type() == QEvent::ParentChange && parentWidget() != nullptr) {
        parentWidget()->installEventFilter(this);
    }
    return FrameView::event(event);
}

bool CaptionView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        layOut();
    }
    return false;
}

} // namespace cnm::inline widgets_trace
