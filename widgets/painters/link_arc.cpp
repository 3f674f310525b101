#include "widgets/painters/link_arc.h"

#include <QLineF>

#include <algorithm>
#include <cmath>
#include <vector>

namespace cnm::inline widgets_painters {
namespace {

/// These three are shares of the photo's mean side.
constexpr double shortestChord = 0.16;
constexpr double usualChord = 0.3;
constexpr double clearance = 0.03;
constexpr double curvature = 0.2;

double headLength(const LinkArc& arc)
{
    return std::min(7 + (2.2 * arc.width), QLineF(arc.start, arc.tip).length() / 2);
}

QPointF pointAt(const LinkArc& arc, double along)
{
    const double rest = 1 - along;
    return (rest * rest * arc.start) + (2 * rest * along * arc.bend) + (along * along * arc.tip);
}

/// Where along the curve the head begins.
double neckOf(const LinkArc& arc)
{
    return 1 - (headLength(arc) / std::max(1e-6, 2 * QLineF(arc.bend, arc.tip).length()));
}

QRectF grown(const QRectF& rect, double margin)
{
    return rect.adjusted(-margin, -margin, margin, margin);
}

std::vector<QPointF> endsOn(const QRectF& box, std::optional<QPointF> spot)
{
    if (spot) {
        return {*spot};
    }
    std::vector<QPointF> points;
    for (const double along : {0.5, 0.25, 0.75}) {
        const double x = box.left() + (along * box.width());
        const double y = box.top() + (along * box.height());
        points.insert(points.end(), {{x, box.top()}, {x, box.bottom()}, {box.left(), y}, {box.right(), y}});
    }
    return points;
}

QLineF clearestChord(const LinkEnd& first, const LinkEnd& last, const QRectF& photo, double side)
{
    const QRectF& from = first.box;
    const QRectF& to = last.box;
    const auto isOnEdge = [side](QPointF point, const QRectF& box) {
        return grown(box, clearance * side).contains(point) && !grown(box, -clearance * side).contains(point);
    };
    const auto costOf = [&](const QLineF& chord) {
        const bool isAmbiguous = isOnEdge(chord.p1(), to) || isOnEdge(chord.p2(), from);
        const bool crossesItsBox = to.width() * to.height() < from.width() * from.height()
                                       ? to.contains(chord.pointAt(0.9))
                                       : from.contains(chord.pointAt(0.1));
        return std::abs((chord.length() / side) - usualChord) + (chord.length() < shortestChord * side ? 2 : 0) +
               (isAmbiguous ? 1 : 0) + (crossesItsBox ? 0.3 : 0) + (isOnEdge(chord.p1(), photo) ? 0.1 : 0) +
               (isOnEdge(chord.p2(), photo) ? 0.1 : 0);
    };
    std::vector<QLineF> chords;
    for (const QPointF start : endsOn(from, first.spot)) {
        for (const QPointF end : endsOn(to, last.spot)) {
            chords.emplace_back(start, end);
        }
    }
    return std::ranges::min(chords, {}, costOf);
}

} // namespace

QPainterPath LinkArc::shaft() const
{
    const double end = std::min(1.0, neckOf(*this) + 0.01);
    QPainterPath path(start);
    path.quadTo(QLineF(start, bend).pointAt(end), pointAt(*this, end));
    return path;
}

QPolygonF LinkArc::head() const
{
    const QLineF axis(pointAt(*this, neckOf(*this)), tip);
    const QPointF wing = QPointF(axis.dy(), -axis.dx()) * 0.5;
    return {{tip, axis.p1() + wing, axis.p1() - wing}};
}

bool LinkArc::touches(const QRectF& rect) const
{
    constexpr double outline = 2;
    constexpr double spacing = 4;
    if (grown(rect, outline).intersects(head().boundingRect()) || grown(rect, dotRadius() + outline).contains(start)) {
        return true;
    }
    const QRectF near = grown(rect, (width / 2) + outline + (spacing / 2));
    const int steps = 1 + static_cast<int>(1.2 * QLineF(start, tip).length() / spacing);
    for (int step = 0; step <= steps; ++step) {
        if (near.contains(pointAt(*this, static_cast<double>(step) / steps))) {
            return true;
        }
    }
    return false;
}

LinkArc arcBetween(const LinkEnd& from, const LinkEnd& to, const QRectF& photo, double width)
{
    const double side = std::sqrt(photo.width() * photo.height());
    QLineF chord(from.spot.value_or(from.box.center()), to.spot.value_or(to.box.center()));
    if (chord.length() < shortestChord * side || from.box.contains(chord.p2()) || to.box.contains(chord.p1())) {
        // Kept off the very edge of the photo, where half of the dot would be cut off.
        const QRectF inside = grown(photo, -(3 + width));
        const auto drawnPart = [&](const LinkEnd& end) {
            return LinkEnd{end.box.intersects(inside) ? end.box & inside : end.box, end.spot};
        };
        chord = clearestChord(drawnPart(from), drawnPart(to), photo, side);
    }
    // A short link would vanish under its own dot and head.
    width = std::min(width, std::max(1.5, chord.length() / 9));
    QPointF bend = QPointF(chord.dy(), -chord.dx()) * curvature;
    // It arches towards the upper middle of the photo, since a sagging arrow looks weak.
    const QPointF above(photo.center().x(), photo.top() + (photo.height() / 5));
    if (QPointF::dotProduct(bend, above - chord.center()) < 0) {
        bend = -bend;
    }
    return {chord.p1(), chord.center() + bend, chord.p2(), width};
}

} // namespace cnm::inline widgets_painters
