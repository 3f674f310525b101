#pragma once

#include "widgets/painters/theme.h"
#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

/// At this size its letters are as large as the window's. They grow and shrink with the room.
inline constexpr QSize usualAccountSize(620, 116);

QString candidateText(const Candidate& candidate);

/// The current word, and then the likeliest other.
std::vector<Candidate> contendersAt(const TraceFrame& frame);

/// Such as "person +2.6, dog −0.3": the regions that speak most for a word or against it.
QString regionTerms(const Trace& trace, const Account& account);

/// A sentence or two on what decided between the contenders.
QString accountVerdict(const TraceFrame& frame);

QRectF contenderRect(int place, const QRectF& room);

/// A question, each contender's score as a bar of habit and regions, and the verdict.
void paintAccount(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room);

} // namespace cnm::inline widgets_painters
