#pragma once

#include "widgets/painters/equations.h"
#include "widgets/painters/theme.h"

namespace cnm::inline widgets_painters {

/// The modules, the controller and the word.
std::vector<DiagramPart> diagramParts(const TraceFrame& frame);
QRectF diagramPartRect(const TraceFrame& frame, DiagramPart part, const QRectF& room);

/// The modules feeding the controller, each flow as wide as its weight, and the word that comes out.
void paintDiagram(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room);

/// Its name and its weight, if it has one.
void paintModuleBox(QPainter& painter, const QRectF& box, Module module, const QColor& colour,
                    std::optional<double> weight);

} // namespace cnm::inline widgets_painters
