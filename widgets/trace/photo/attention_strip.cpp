#include "widgets/trace/photo/attention_strip.h"

#include "widgets/painters/region_painter.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr int stripHeight = 62;
constexpr double stripGap = 4;

} // namespace

AttentionStrip::AttentionStrip(Playback* playback) : ChoiceView(playback)
{
    setFixedHeight(stripHeight);
    setAccessibleName(tr("Attention heads"));
    hide();
    connect(playback, &Playback::traceChanged, this, [this] { setVisible(partCount() > 0); });
}

void AttentionStrip::setPhoto(const QImage& photo)
{
    m_thumbnail = thumbnailOf(photo);
}

int AttentionStrip::partCount() const
{
    return frame().trace ? static_cast<int>(frame().layerAt(frame().word).leadingAttention().heads.size()) : 0;
}

QRectF AttentionStrip::partRect(int part) const
{
    const double widest = std::max(1.0, (1.0 * width() / partCount()) - stripGap);
    const QSizeF size = QSizeF(m_thumbnail.size()).scaled(widest, stripHeight - 4, Qt::KeepAspectRatio);
    return {QPointF(2 + (part * (size.width() + stripGap)), (stripHeight - size.height()) / 2), size};
}

void AttentionStrip::paintParts(QPainter& painter, const Theme& theme)
{
    TraceFrame ofHead = frame();
    for (int head = 0; head < partCount(); ++head) {
        const QRectF rect = partRect(head).toRect();
        ofHead.attentionHead = head;
        drawPhoto(painter, rect, m_thumbnail);
        paintAttentionAlone(painter, ofHead, rect);
        painter.setFont(sizedFont(font(), 10, QFont::DemiBold));
        const QRectF label(rect.topLeft(), QSizeF(std::min(rect.width(), 42.0), 13));
        painter.fillRect(label, withAlpha(theme.surface, 0.85));
        painter.setPen(theme.text);
        painter.drawText(label, Qt::AlignCenter,
                         rect.width() < 42 ? QString::number(head + 1) : tr("head %1").arg(head + 1));
        if (head == frame().attentionHead) {
            painter.setPen(QPen(palette().highlight(), 3));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(rect);
        }
    }
}

} // namespace cnm::inline widgets_trace
