#include "widgets/trace/words/controller_diagram.h"

#include <QPainterPath>

namespace cnm::inline widgets_trace {
namespace {

constexpr double diagramGap = 6;
constexpr double moduleHeight = 46;
constexpr double controllerWidth = 96;
constexpr double controllerHeight = 30;
constexpr double flowWidth = 60; // Of all flows together.

void paintModule(QPainter& painter, const QRectF& box, Module module, const QColor& colour,
                 std::optional<double> weight)
{
    const double share = weight.value_or(0);
    painter.setPen(QPen(withAlpha(colour, 0.35 + share), 1 + share));
    painter.setBrush(withAlpha(colour, 0.03 + (0.2 * share)));
    painter.drawRoundedRect(box, 6, 6);
    painter.setPen(colour);
    painter.setFont(sizedFont(painter.font(), box.width() < 66 ? 8 : 10, QFont::DemiBold));
    painter.drawText(box.adjusted(0, 6, 0, 0), Qt::AlignHCenter | Qt::AlignTop, moduleTitle(module));
    painter.setFont(sizedFont(painter.font(), 16, QFont::DemiBold));
    painter.drawText(box.adjusted(0, 0, 0, -5), Qt::AlignHCenter | Qt::AlignBottom, weight ? percent(share) : "–");
}

void paintFlow(QPainter& painter, QPointF from, QPointF to, double width, const QColor& colour)
{
    const double middle = (from.y() + to.y()) / 2;
    const double half = width / 2;
    QPainterPath ribbon({from.x() - half, from.y()});
    ribbon.cubicTo(from.x() - half, middle, to.x() - half, middle, to.x() - half, to.y());
    ribbon.lineTo(to.x() + half, to.y());
    ribbon.cubicTo(to.x() + half, middle, from.x() + half, middle, from.x() + half, from.y());
    painter.setPen(QPen(withAlpha(colour, 0.45), 0.8));
    painter.setBrush(withAlpha(colour, 0.6));
    painter.drawPath(ribbon);
}

} // namespace

ControllerDiagram::ControllerDiagram(Playback* playback) : ChoiceView(playback)
{
    setMinimumHeight(118);
    setAccessibleName(tr("Module weights"));
}

std::vector<DiagramPart> ControllerDiagram::parts() const
{
    const std::vector<Module> modules = frame().modules();
    std::vector<DiagramPart> all(modules.begin(), modules.end());
    all.insert(all.end(), {DecoderPart::Controller, DecoderPart::Word});
    return all;
}

int ControllerDiagram::placeOf(std::optional<DiagramPart> part) const
{
    const std::vector<DiagramPart> all = parts();
    const auto found = std::find(all.begin(), all.end(), part);
    return found == all.end() ? noPart : static_cast<int>(found - all.begin());
}

QRectF ControllerDiagram::partRect(int part) const
{
    const int modules = partCount() - 2;
    const double boxWidth = (width() - 2 - ((modules - 1) * diagramGap)) / modules;
    if (part < modules) {
        return {1 + (part * (boxWidth + diagramGap)), 1, boxWidth, moduleHeight};
    }
    const QRectF controller((width() - controllerWidth - boxWidth) / 2, height() - controllerHeight - 1,
                            controllerWidth, controllerHeight);
    return part == modules ? controller
                           : QRectF(controller.topRight() + QPointF(30, 0), QPointF(width(), controller.bottom()));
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
    const auto weights = frame().trace ? frame().easedModules() : ModuleWeights();
    const QRectF controller = partRect(placeOf(DecoderPart::Controller));
    double inlet = controller.center().x() - (flowWidth / 2);
    for (const Module module : frame().modules()) {
        const QRectF box = partRect(placeOf(module));
        const auto weight = weights.contains(module) ? std::optional<double>(weights.at(module)) : std::nullopt;
        const double flow = flowWidth * weight.value_or(0);
        if (weight) {
            paintFlow(painter, {box.center().x(), box.bottom()}, {inlet + (flow / 2), controller.top()}, flow,
                      theme.of(module));
        }
        paintModule(painter, box, module, theme.of(module), weight);
        inlet += flow;
    }
    painter.setPen(QPen(theme.faintText, 1));
    painter.setBrush(theme.surface);
    painter.drawRoundedRect(controller, 6, 6);
    painter.setPen(theme.text);
    painter.setFont(sizedFont(font(), 12));
    painter.drawText(controller, Qt::AlignCenter,
                     frame().trace && weights.empty() ? tr("no controller") : tr("controller"));
    if (placeOf(m_open) != noPart) {
        painter.setPen(QPen(palette().highlight(), 2.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(partRect(placeOf(m_open)), 6, 6);
    }
    if (!frame().trace) {
        return;
    }

    const QPointF tip(controller.right() + 26, controller.center().y());
    painter.setPen(QPen(theme.faintText, 1.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines({QLineF({controller.right() + 4, tip.y()}, tip), QLineF(tip + QPointF(-5, -4), tip),
                       QLineF(tip + QPointF(-5, 4), tip)});
    const QRectF output(QPointF(tip.x() + 8, controller.top()), QPointF(width(), controller.bottom()));
    painter.setFont(sizedFont(font(), 18, QFont::DemiBold));
    painter.setPen(theme.of(frame().layerAt(frame().word).strongestModule()));
    painter.drawText(output, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(QString::fromStdString(frame().wordAt(frame().word).text),
                                                      Qt::ElideRight, qRound(output.width())));
}

} // namespace cnm::inline widgets_trace
