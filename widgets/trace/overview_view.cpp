#include "widgets/trace/overview_view.h"

namespace cnm::inline widgets_trace {

OverviewView::OverviewView(Playback* playback) : ChoiceView(playback)
{
    setAccessibleName(tr("The whole model"));
    setMinimumSize(240, 120);
}

void OverviewView::setPhoto(const QImage& photo, const QString& backbone)
{
    m_painter = photo.isNull() ? std::nullopt : std::optional(OverviewPainter(photo, backbone));
    update();
}

std::vector<OverviewBox> OverviewView::boxes() const
{
    return frame().trace && m_painter ? m_painter->boxes(frame()) : std::vector<OverviewBox>();
}

QString OverviewView::partName(int part) const
{
    const OverviewBox box = boxes().at(part);
    return tr("%1. Click to look inside.").arg(box.text.isEmpty() ? box.title : box.title + ": " + box.text);
}

QTransform OverviewView::placement() const
{
    const QRectF place = fittedIn(OverviewPainter::size, rect());
    const double zoom = place.width() / OverviewPainter::size.width();
    return QTransform::fromTranslate(place.left(), place.top()).scale(zoom, zoom);
}

void OverviewView::paintParts(QPainter& painter, const Theme& theme)
{
    if (frame().trace && m_painter) {
        painter.setTransform(placement(), true);
        m_painter->paint(painter, theme, frame());
    }
}

} // namespace cnm::inline widgets_trace
