#pragma once

#include "widgets/painters/figures/aligned_captions.h"

/// The small pictures in which two runs of the model are compared.
namespace cnm::inline widgets_painters {

struct SwapPane {
    QString title;
    QString text;     ///< What the picture says, for a screen reader and a tooltip.
    double width = 1; ///< Relative to the others in its row.
    std::function<void(QPainter&, const Theme&, const QRectF&)> paint = [](auto&&...) {};
};

/// The detector's boxes move a little with the precision of its numbers.
bool isSameThing(const Region& one, const Region& other);

/// Such as "the dog" or "person 2": where the frame's word looked most.
QString placeOfLook(const TraceFrame& frame);

/// The photo with the attention of the frame's word. `name` is that of the run.
SwapPane lookPane(const QString& name, const TraceFrame& frame, const QImage& photo);
/// Where the word's score came from, or for a model that keeps no account, the likeliest words. A full bar is `scale`.
SwapPane accountPane(const TraceFrame& frame, float scale);
/// What flows from the regions to the word, with the attention type's gate, sentinel or filter on its way.
SwapPane mechanismPane(const TraceFrame& frame);
SwapPane featureMapPane(const Trace& trace, const QImage& photo);
/// Each region's best names. The first is marked if `other` has another for the same box.
SwapPane regionNamesPane(const Trace& trace, const Trace& other);

} // namespace cnm::inline widgets_painters
