#include "widgets/painters/figures/figure.h"

#include "widgets/painters/edit_description.h"

namespace cnm::inline widgets_painters {

Figure framed(const Figure& figure, QSize size, const Theme& theme)
{
    if (!size.isValid()) {
        return figure;
    }
    return {size, [=](QPainter& painter) {
                const QRectF place = fittedIn(figure.size, QRect({}, size));
                painter.fillRect(QRect({}, size), theme.surface);
                painter.save();
                painter.translate(place.topLeft());
                painter.scale(place.width() / figure.size.width(), place.height() / figure.size.height());
                figure.paint(painter);
                painter.restore();
            }};
}

QImage sampledFor(const QImage& photo, QSizeF shown)
{
    return photo.scaled((shown * 2).toSize().boundedTo(photo.size()).expandedTo({1, 1}), Qt::IgnoreAspectRatio,
                        Qt::SmoothTransformation);
}

void paintWhatIf(QPainter& painter, const Theme& theme, const Trace& trace, const QRectF& room)
{
    const QString text = whatIfLine(trace);
    if (text.isEmpty()) {
        return;
    }
    constexpr int flags = static_cast<int>(Qt::AlignCenter) | Qt::TextWordWrap;
    const QRectF inside = room.adjusted(6, 0, -6, 0);
    QRectF taken;
    for (int pixels = 15; pixels >= 8 && (taken.isNull() || taken.height() > room.height()); --pixels) {
        painter.setFont(sizedFont(painter.font(), pixels, QFont::DemiBold));
        taken = painter.boundingRect(inside, flags, text);
    }
    drawBox(painter, taken.adjusted(-8, -3, 8, 3) & room, Qt::NoPen, theme.marker, 5);
    painter.setPen(theme.text);
    painter.drawText(inside, flags, text);
}

} // namespace cnm::inline widgets_painters
