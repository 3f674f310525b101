#pragma once

#include "widgets/painters/theme.h"
#include "widgets/painters/trace_frame.h"

#include <functional>

namespace cnm::inline widgets_painters {

struct EditInForce {
    QString text; ///< Such as "dog hidden".
    std::function<void(Edits&)> takeBack;
    int hiddenRegion = noRegion; ///< If it hides one whose pixels stay.
};

std::vector<EditInForce> editsInForce(const Trace& trace);

/// Such as "ATTRIBUTE muted · dog hidden"; empty without edits.
QString describeEdits(const Trace& trace);

/// The same after "What if:". Every picture of an edited caption carries it, or it would pass for the model's own.
QString whatIfLine(const Trace& trace);

inline constexpr int whatIfHeight = 34;
/// whatIfLine() on a marked strip, in smaller type or on two lines if need be. Nothing for a trace without edits.
void paintWhatIf(QPainter& painter, const Theme& theme, const Trace& trace, const QRectF& room);

/// Takes back every edit of it.
void releaseRegion(Edits& edits, int region);

} // namespace cnm::inline widgets_painters
