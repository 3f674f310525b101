#pragma once

#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

/// Draws a classical decoder's attention over a photo that is already painted at `photo`. The best cell of each word is
/// the hottest, less the share that went to the sentinel.
void paintHeatMap(QPainter& painter, const TraceFrame& frame, const QRectF& photo);

} // namespace cnm::inline widgets_painters
