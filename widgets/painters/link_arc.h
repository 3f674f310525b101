#pragma once

#include <QPainterPath>

#include <optional>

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

/// One end of a link.
struct LinkEnd {
    QRectF box;
    std::optional<QPointF> spot; ///< The whole picture has none, and neither has a region of an older trace.
};

/// From thing to thing. Without their spots it joins the boxes' centres, or their edges where a centre would not tell
/// which box is meant.
LinkArc arcBetween(const LinkEnd& from, const LinkEnd& to, const QRectF& photo, double width);

} // namespace cnm::inline widgets_painters
