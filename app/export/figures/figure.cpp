#include "export/figures/figure.h"

namespace cnm::inline exports {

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

} // namespace cnm::inline exports
