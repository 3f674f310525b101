#include "studio/pages/live/live_view.h"

#include "widgets/access/announcement.h"
#include "widgets/painters/overlay_layout.h"

namespace cnm::inline studio_pages {
namespace {

constexpr int millisecondsPerGlide = 33;

} // namespace

LiveView::LiveView()
{
    setAccessibleName(tr("Live picture"));
    setMinimumSize(320, 220);
    setFocusPolicy(Qt::StrongFocus);
    m_gliding.setInterval(millisecondsPerGlide);
    connect(&m_gliding, &QTimer::timeout, this, [this] {
        if (!m_boxes.advance(static_cast<double>(m_sinceGlide.restart()) / 1000)) {
            m_gliding.stop();
        }
        update();
    });
}

void LiveView::setPicture(const QImage& picture)
{
    m_picture = picture.convertToFormat(QImage::Format_RGB32); // Qt scales this format several times as fast.
    update();
}

void LiveView::setTrace(const std::shared_ptr<const Trace>& trace)
{
    m_frame = {trace && !trace->words.empty() ? trace : nullptr};
    const QString sentence = m_frame.trace ? qText(trace->sentence()) : QString();
    if (sentence != accessibleDescription()) {
        setAccessibleDescription(sentence);
        if (!sentence.isEmpty()) {
            announce(this, sentence);
        }
    }
    if (m_frame.trace) {
        m_frame.layer = static_cast<int>(trace->layerCount()) - 1;
        m_frame = m_frame.at(m_frame.wordCount()); // Past the last word, so that all are equally bright.
        layOutCaption();
        m_boxes.aimAt(*trace);
        if (!m_gliding.isActive()) {
            m_sinceGlide.start();
            m_gliding.start();
        }
    } else {
        m_boxes = {};
    }
    update();
}

void LiveView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    update();
}

void LiveView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const QRectF strip(0, height() - CaptionPainter::rowHeight, width(), CaptionPainter::rowHeight);
    if (!m_picture.isNull()) {
        const QRectF place = fittedIn(m_picture.size(), QRectF(0, 0, width(), strip.top() - 4));
        painter.drawImage(place, m_picture);
        paintBoxes(painter, place);
    }
    if (m_frame.trace) {
        painter.translate(strip.topLeft());
        painter.scale(m_zoom, m_zoom);
        m_caption.paint(painter, Theme(palette()), m_frame);
    } else {
        setInk(painter, Theme(palette()).faintText, 17);
        painter.drawText(m_picture.isNull() ? QRectF(rect()).adjusted(120, 0, -120, 0) : strip,
                         Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
    }
}

void LiveView::paintBoxes(QPainter& painter, const QRectF& place) const
{
    painter.save();
    const QTransform toPlace(place.width(), 0, 0, place.height(), place.left(), place.top());
    // The boxes that the caption names go on top.
    for (const bool isNamed : {false, true}) {
        painter.setFont(sizedFont(font(), isNamed ? 15 : 12, isNamed ? QFont::DemiBold : QFont::Normal));
        for (const GlidingBox& box : m_boxes.boxes()) {
            if (box.module.has_value() != isNamed) {
                continue;
            }
            const QColor colour = box.module ? colourOnPhoto(*box.module) : QColor(Qt::white);
            const QRectF outline = toPlace.mapRect(box.rect);
            painter.setOpacity(box.opacity * (isNamed ? 1 : 0.7));
            painter.setPen(QPen(colour, isNamed ? 3 : 1.2));
            painter.drawRoundedRect(outline, 4, 4);
            QRectF tag(outline.topLeft(), QFontMetricsF(painter.font()).size(0, box.label) + QSizeF(10, 2));
            tag.moveBottom(outline.bottom()); // A face would be at the top.
            tag.moveRight(std::min(tag.right(), place.right()));
            painter.fillRect(tag, colour);
            painter.setPen(inkOnPhoto);
            painter.drawText(tag, Qt::AlignCenter, box.label);
        }
    }
    painter.restore();
}

// A long caption shrinks, since a second row would make the picture jump.
void LiveView::layOutCaption()
{
    m_zoom = 1;
    m_caption = {m_frame, font(), static_cast<double>(width())};
    while (m_caption.height() * m_zoom > CaptionPainter::rowHeight) {
        m_zoom *= 0.9;
        m_caption = {m_frame, font(), width() / m_zoom};
    }
}

} // namespace cnm::inline studio_pages
