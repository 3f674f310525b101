#pragma once

#include "widgets/painters/theme.h"
#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

inline constexpr int candidateRows = 5;

/// The current word among the likeliest others, best first.
std::vector<Candidate> candidatesAt(const TraceFrame& frame);

QString candidateText(const Candidate& candidate);

/// As bars, with the one that the search chose marked.
void paintCandidates(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room);

} // namespace cnm::inline widgets_painters
