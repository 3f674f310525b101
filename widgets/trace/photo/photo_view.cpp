#include "widgets/trace/photo/photo_view.h"

#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QStyleHints>

namespace cnm::inline widgets_trace {
namespace {

constexpr double maxZoom = 12;

} // namespace

PhotoView::PhotoView(Playback* playback) : FrameView(playback)
{
    setMouseTracking(true);
    setMinimumSize(200, 90);
    setAccessibleName(tr("Photo with attention"));
    m_click.setSingleShot(true);
    connect(&m_click, &QTimer::timeout, this, [this] { Q_EMIT regionClicked(m_clickedRegion); });
    connect(playback, &Playback::traceChanged, &m_click, &QTimer::stop);
}

void PhotoView::setPhoto(const QImage& photo)
{
    m_photo = photo;
    m_fitted = {};
    fit();
}

void PhotoView::panBy(QPointF pixels)
{
    m_pan += pixels;
    m_pan = photoRect().center() - QRectF(rect()).center();
    setCursor(m_zoom > 1 ? Qt::OpenHandCursor : Qt::ArrowCursor);
    update();
}

void PhotoView::fit()
{
    m_zoom = 1;
    m_pan = {};
    panBy({});
}

QRectF PhotoView::photoRect() const
{
    const QSizeF shown = (QSizeF(m_photo.size()).scaled(size(), Qt::KeepAspectRatio) * m_zoom).expandedTo({1, 1});
    const auto start = [](double pan, double length, double room) {
        const double slack = std::max(0.0, (length - room) / 2);
        return ((room - length) / 2) + std::clamp(pan, -slack, slack);
    };
    return QRectF(QPointF(start(m_pan.x(), shown.width(), width()), start(m_pan.y(), shown.height(), height())), shown)
        .toRect();
}

QString PhotoView::partName(int part) const
{
    TraceFrame pointed = frame();
    pointed.hoveredRegion = part;
    return narrate(pointed) + (frame().trace->edits.hiddenRegions.contains(part) ? tr(", hidden") : "");
}

bool PhotoView::isCurrentPart(int part) const
{
    return part == (frame().hoveredRegion != noRegion ? frame().hoveredRegion
                                                      : highlightAt(frame(), frame().word).strongestRegion());
}

void PhotoView::paintFrame(QPainter& painter, const Theme& /*theme*/)
{
    if (m_photo.isNull()) {
        return;
    }
    const QRectF target = photoRect();
    const QSize pixels = (target.size() * painter.deviceTransform().m11()).toSize().boundedTo(m_photo.size());
    if (m_fitted.size() != pixels) {
        m_fitted = QPixmap::fromImage(m_photo.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }
    painter.drawPixmap(target, m_fitted, m_fitted.rect());
    paintRegions(painter, frame(), target, rect());
}

void PhotoView::zoomAt(QPointF point, double factor)
{
    const double zoom = std::clamp(m_zoom * factor, 1.0, maxZoom);
    const QPointF shift = (photoRect().center() - point) * ((zoom / m_zoom) - 1);
    m_zoom = zoom;
    panBy(shift);
}

void PhotoView::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
}

void PhotoView::mousePressEvent(QMouseEvent* event)
{
    m_dragPosition = event->position();
    m_pressed = event->button() == Qt::LeftButton ? std::optional(m_dragPosition) : std::nullopt;
}

void PhotoView::mouseReleaseEvent(QMouseEvent* event)
{
    const auto pressed = std::exchange(m_pressed, std::nullopt);
    const QStyleHints* hints = QGuiApplication::styleHints();
    if (pressed && frame().trace && (event->position() - *pressed).manhattanLength() < hints->startDragDistance()) {
        m_clickedRegion = regionAt(*frame().trace, photoRect(), *pressed);
        // While zoomed, it may be the first half of the double click that fits the photo.
        m_click.start(m_zoom > 1 ? hints->mouseDoubleClickInterval() : 0);
    }
}

void PhotoView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        panBy(event->position() - std::exchange(m_dragPosition, event->position()));
    } else if (frame().trace) {
        playback().setHoveredRegion(regionAt(*frame().trace, photoRect(), event->position()));
    }
}

void PhotoView::mouseDoubleClickEvent(QMouseEvent* event)
{
    m_dragPosition = event->position();
    m_click.stop();
    fit();
}

void PhotoView::contextMenuEvent(QContextMenuEvent* event)
{
    if (frame().trace) {
        const bool isByMouse = event->reason() == QContextMenuEvent::Mouse;
        Q_EMIT menuRequested(isByMouse ? regionAt(*frame().trace, photoRect(), event->pos()) : frame().hoveredRegion,
                             event->globalPos());
    }
}

} // namespace cnm::inline widgets_trace
