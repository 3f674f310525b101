#pragma once

#include "widgets/painters/link_arc.h"
#include "widgets/painters/trace_frame.h"

#include <QColor>
#include <QFont>

namespace cnm::inline widgets_painters {

inline constexpr QColor inkOnPhoto(12, 14, 20);

struct PlacedLink {
    LinkArc arc;
    int target = noRegion;
    bool isFaint = false; ///< It goes to no object, or hardly stands out from the region's other links.
};

struct PlacedLabel {
    QRectF rect;
    QString text;
    QColor fill;
    QColor colour;
};

/// Where the links and labels of one word go. No label covers another or a link, and one that finds no room is
/// left out. They keep off people and animals, and above all off their upper parts, where a face would be.
struct Overlay {
    double scale = 1; ///< Of lines and letters, which grow with the photo.
    QFont font;
    std::vector<PlacedLink> links;
    std::vector<PlacedLabel> labels;
};

/// `photo` is where the whole photo lies, and labels stay inside `visible`.
Overlay overlayOf(const TraceFrame& frame, int word, const QRectF& photo, const QRectF& visible, const QFont& font);

std::vector<PlacedLink> placeLinks(const Trace& trace, const RelationLinks& links, const QRectF& photo, double scale);

/// Such as "dog · 62% attention", or "dog −62%" for an influence.
QString regionLabel(const Trace& trace, const WordAttention& attended, int region);

QRectF regionRect(const Trace& trace, int region, const QRectF& photo);
/// The region's spot, or else the centre of its box.
QPointF spotOf(const Trace& trace, int region, const QRectF& photo);

} // namespace cnm::inline widgets_painters
