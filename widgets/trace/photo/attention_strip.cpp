#include "widgets/trace/photo/attention_strip.h"

#include "widgets/painters/region_painter.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr int stripHeight = 62;
constexpr double metersWidth = 250;
constexpr double stripGap = 4;

} // namespace

AttentionStrip::AttentionStrip(Playback* playback) : ChoiceView(playback)
{
    setFixedHeight(stripHeight);
    setAccessibleName(tr("Gate, sentinel and heads"));
    hide();
    connect(playback, &Playback::traceChanged, this, [this] {
        const auto shown = frame().trace ? gateOrSentinelAt(frame(), 0) : std::nullopt;
        setVisible(shown.has_value());
        setToolTip(shown && shown->isSentinel
                       ? tr("The sentinel: the share of attention that went to the decoder's own memory, and not to "
                            "the photo.")
                       : tr("The gate: how much of what attention found gets through to the decoder."));
    });
}

void AttentionStrip::setPhoto(const QImage& photo)
{
    m_thumbnail = thumbnailOf(photo);
}

int AttentionStrip::partCount() const
{
    return frame().trace ? static_cast<int>(frame().layerAt(frame().word).leadingAttention().heads.size()) : 0;
}

QRectF AttentionStrip::headRect(int head) const
{
    if (head >= partCount() || m_thumbnail.isNull()) {
        return {};
    }
    const double widest = std::max(1.0, ((width() - metersWidth) / partCount()) - stripGap);
    const QSizeF size = QSizeF(m_thumbnail.size()).scaled(widest, stripHeight - 4, Qt::KeepAspectRatio);
    const double left = (width() + metersWidth - (partCount() * (size.width() + stripGap))) / 2;
    return {QPointF(left + (head * (size.width() + stripGap)), (stripHeight - size.height()) / 2), size};
}

void AttentionStrip::paintParts(QPainter& painter, const Theme& theme)
{
    if (frame().trace) {
        const double left = headRect(0).isEmpty() ? (width() - metersWidth) / 2 : headRect(0).left() - metersWidth;
        paintMeters(painter, theme, {left, 0, metersWidth - 14, stripHeight});
        paintHeads(painter, theme);
    }
}

void AttentionStrip::paintMeters(QPainter& painter, const Theme& theme, const QRectF& room) const
{
    const LayerTrace& layer = frame().layerAt(frame().word);
    const auto shareOf = [](const AttentionTrace& detail) { return detail.sentinel ? detail.sentinel : detail.gate; };
    constexpr double rowHeight = 15;
    const auto rows =
        std::ranges::count_if(layer.attention, [&](const auto& entry) { return shareOf(entry.second).has_value(); });
    QRectF row(room.left(), room.center().y() - (rowHeight * static_cast<double>(rows + 1) / 2), room.width(),
               rowHeight);
    painter.setFont(sizedFont(font(), 11, QFont::DemiBold));
    painter.setPen(theme.faintText);
    const bool isSentinel = gateOrSentinelAt(frame(), frame().word).value_or(GateOrSentinel()).isSentinel;
    painter.drawText(row, Qt::AlignVCenter,
                     isSentinel ? tr("Attention kept for its own memory") : tr("Share of what it saw that is used"));
    painter.setFont(sizedFont(font(), 10, QFont::Medium));
    for (const auto& [module, attention] : layer.attention) {
        if (const auto share = shareOf(attention)) {
            row.translate(0, rowHeight);

            const QColor colour = theme.of(module);
            const QRectF bar = row.adjusted(68, 4, -36, -4);
            painter.fillRect(bar, withAlpha(theme.line, 0.7));
            painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * *share, bar.height())), colour);
            painter.setPen(colour);
            painter.drawText(row, Qt::AlignVCenter, moduleTitle(module));
            painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(*share));
        }
    }
}

void AttentionStrip::paintHeads(QPainter& painter, const Theme& theme) const
{
    TraceFrame ofHead = frame();
    for (int head = 0; !headRect(head).isEmpty(); ++head) {
        const QRectF rect = headRect(head).toRect();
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
