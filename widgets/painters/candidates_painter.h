#pragma once

#include "widgets/painters/theme.h"
#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

QString candidateText(const Candidate& candidate);

/// The current word among the likeliest others, as bars.
void paintCandidates(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room);

} // namespace cnm::inline widgets_painters
