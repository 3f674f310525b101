#pragma once

#include "widgets/painters/overlay_layout.h"
#include "widgets/painters/theme.h"

namespace cnm::inline widgets_painters {

/// Draws a frame's attention and relation links over a photo that is already painted at `photo`. Labels stay inside
/// `visible`. But for a heat map it uses only vector operations, so it suits any paint device.
void paintRegions(QPainter& painter, const TraceFrame& frame, const QRectF& photo, const QRectF& visible);

/// The same without labels or links, for a thumbnail.
void paintAttentionAlone(QPainter& painter, const TraceFrame& frame, const QRectF& photo);

/// For a thumbnail: the links out of the region that RELATION attends to, whichever module has the word.
void paintLinksAlone(QPainter& painter, const TraceFrame& frame, const QRectF& photo);

/// narrate(), after linkSentence() if one line has room for both.
void paintNarration(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room);

/// Small enough to draw many times a frame.
QImage thumbnailOf(const QImage& photo);

/// Of the regions under the mouse, the lowest is meant: objects go before backgrounds, and small ones first.
std::pair<bool, float> pointingRank(const Region& region);

/// The smallest region at a point, or noRegion outside the photo.
int regionAt(const Trace& trace, const QRectF& photo, QPointF point);

} // namespace cnm::inline widgets_painters
