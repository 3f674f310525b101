#include "widgets/trace/words/controller_diagram.h"

namespace cnm::inline widgets_trace {

ControllerDiagram::ControllerDiagram(Playback* playback) : ChoiceView(playback)
{
    setMinimumHeight(118);
    setAccessibleName(tr("Module weights"));
}

int ControllerDiagram::placeOf(std::optional<DiagramPart> part) const
{
    const std::vector<DiagramPart> all = parts();
    const auto found = std::find(all.begin(), all.end(), part);
    return found == all.end() ? noPart : static_cast<int>(found - all.begin());
}

QRectF ControllerDiagram::partRect(int part) const
{
    return diagramPartRect(frame(), parts().at(part), rect());
}

QString ControllerDiagram::partName(int part) const
{
    return tr("%1: click for its equations (E)").arg(partTitle(parts().at(part)));
}

void ControllerDiagram::open(std::optional<DiagramPart> part)
{
    m_open = part;
    update();
    Q_EMIT opened(part);
}

void ControllerDiagram::openNext()
{
    const int next = placeOf(m_open) + 1;
    open(next < partCount() ? std::optional(parts().at(next)) : std::nullopt);
}

void ControllerDiagram::choose(int part)
{
    const auto chosen = parts().at(part);
    open(chosen == m_open ? std::nullopt : std::optional(chosen));
}

void ControllerDiagram::paintParts(QPainter& painter, const Theme& theme)
{
    paintDiagram(painter, theme, frame(), rect());
    if (placeOf(m_open) != noPart) {
        painter.setPen(QPen(theme.accent, 2.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(partRect(placeOf(m_open)), 6, 6);
    }
}

} // namespace cnm::inline widgets_trace
