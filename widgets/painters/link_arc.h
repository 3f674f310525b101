#pragma once

#include <QPainterPath>

namespace cnm::inline widgets_painters {

/// The shape of one link: a curve from a dot to an arrowhead.
struct LinkArc {
    QPointF start;
    QPointF bend; ///< The control point of the quadratic curve.
    QPointF tip;
    double width = 0;

    [[nodiscard]] double dotRadius() const { return 2.5 + (0.7 * width); }
    /// It ends inside the head, whose point it would otherwise blunt.
    [[nodiscard]] QPainterPath shaft() const;
    [[nodiscard]] QPolygonF head() const;
    /// Whether any of it, dot and head too, may lie in the rectangle.
    [[nodiscard]] bool touches(const QRectF& rect) const;
};

/// From centre to centre, or from edge to edge where a centre would not tell which box is meant. The whole picture is
/// a box like any other, so its links always end on the frame.
LinkArc arcBetween(const QRectF& from, const QRectF& to, const QRectF& photo, double width);

} // namespace cnm::inline widgets_painters
