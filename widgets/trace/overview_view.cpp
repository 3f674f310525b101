#include "widgets/trace/overview_view.h"

namespace cnm::inline widgets_trace {

OverviewView::OverviewView(Playback* playback) : ChoiceView(playback, QWIDGETSIZE_MAX)
{
    setAccessibleName(tr("The model"));
    setMinimumSize(240, 120);
}

void OverviewView::setPhoto(const QImage& photo)
{
    m_painter = OverviewPainter(photo);
    update();
}

void OverviewView::markOpen(std::optional<DiagramPart> part)
{
    m_open = part;
    update();
}

QString OverviewView::partName(int part) const
{
    const OverviewBox box = boxes().at(part);
    return (box.text.isEmpty() ? box.title : box.title + ": " + box.text) + ". " + m_hint(box);
}

void OverviewView::choose(int part)
{
    if (frame().trace) {
        Q_EMIT chosen(boxes().at(part), mapToGlobal(partRect(part).center().toPoint()));
    }
}

void OverviewView::paintParts(QPainter& painter, const Theme& theme)
{
    m_painter.paint(painter, theme, frame(), rect());
    painter.setPen(QPen(theme.accent, 3));
    for (const OverviewBox& box : m_open ? boxes() : std::vector<OverviewBox>()) {
        if (equationsOfPart(box) == m_open) {
            painter.drawRoundedRect(box.rect, 7, 7);
        }
    }
}

void OverviewView::pointAt(int part)
{
    playback().setHoveredRegion(part == noPart ? noRegion : boxes().at(part).region);
}

void OverviewView::contextMenuEvent(QContextMenuEvent* /*event*/)
{
    if (frame().trace && pointedPart() != noPart) {
        const OverviewBox box = boxes().at(pointedPart());
        Q_EMIT menuRequested(box, mapToGlobal(box.rect.center().toPoint()));
    }
}

} // namespace cnm::inline widgets_trace
