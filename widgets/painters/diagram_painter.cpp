#include "widgets/painters/diagram_painter.h"

#include <QObject>
#include <QPainterPath>

namespace cnm::inline widgets_painters {
namespace {

constexpr double diagramGap = 6;
constexpr double moduleHeight = 46;
constexpr double controllerWidth = 96;
constexpr double controllerHeight = 30;
constexpr double flowWidth = 60; // Of all flows together.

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

void paintModuleBox(QPainter& painter, const QRectF& box, Module module, const QColor& colour,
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

std::vector<DiagramPart> diagramParts(const TraceFrame& frame)
{
    const std::vector<Module> modules = frame.modules();
    std::vector<DiagramPart> all(modules.begin(), modules.end());
    all.insert(all.end(), {DecoderPart::Controller, DecoderPart::Word});
    return all;
}

QRectF diagramPartRect(const TraceFrame& frame, DiagramPart part, const QRectF& room)
{
    const std::vector<Module> modules = frame.modules();
    const auto count = static_cast<double>(modules.size());
    const double boxWidth = (room.width() - 2 - ((count - 1) * diagramGap)) / count;
    if (const Module* module = std::get_if<Module>(&part)) {
        const auto place = static_cast<double>(std::ranges::find(modules, *module) - modules.begin());
        return {room.left() + 1 + (place * (boxWidth + diagramGap)), room.top() + 1, boxWidth, moduleHeight};
    }
    const QRectF controller(room.center().x() - controllerWidth, room.bottom() - controllerHeight - 1, controllerWidth,
                            controllerHeight);
    return part == DiagramPart(DecoderPart::Controller)
               ? controller
               : QRectF(controller.topRight() + QPointF(30, 0), QPointF(room.right(), controller.bottom()));
}

void paintDiagram(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room)
{
    const auto weights = frame.trace ? frame.easedModules() : ModuleWeights();
    const QRectF controller = diagramPartRect(frame, DecoderPart::Controller, room);
    double inlet = controller.center().x() - (flowWidth / 2);
    for (const Module module : frame.modules()) {
        const QRectF box = diagramPartRect(frame, module, room);
        const auto weight = weights.contains(module) ? std::optional<double>(weights.at(module)) : std::nullopt;
        const double flow = flowWidth * weight.value_or(0);
        if (weight) {
            paintFlow(painter, {box.center().x(), box.bottom()}, {inlet + (flow / 2), controller.top()}, flow,
                      theme.of(module));
        }
        paintModuleBox(painter, box, module, theme.of(module), weight);
        inlet += flow;
    }
    painter.setPen(QPen(theme.faintText, 1));
    painter.setBrush(theme.surface);
    painter.drawRoundedRect(controller, 6, 6);
    painter.setPen(theme.text);
    painter.setFont(sizedFont(painter.font(), 12));
    painter.drawText(controller, Qt::AlignCenter,
                     frame.trace && weights.empty() ? QObject::tr("no controller") : QObject::tr("controller"));
    if (!frame.trace) {
        return;
    }

    const QPointF tip(controller.right() + 26, controller.center().y());
    painter.setPen(QPen(theme.faintText, 1.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines({QLineF({controller.right() + 4, tip.y()}, tip), QLineF(tip + QPointF(-5, -4), tip),
                       QLineF(tip + QPointF(-5, 4), tip)});
    painter.setFont(sizedFont(painter.font(), 18, QFont::DemiBold));
    painter.setPen(theme.of(frame.layerAt(frame.word).speakingModule()));
    drawElided(painter, diagramPartRect(frame, DecoderPart::Word, room).adjusted(4, 0, 0, 0), Qt::AlignLeft,
               qText(frame.wordAt(frame.word).text));
}

} // namespace cnm::inline widgets_painters
