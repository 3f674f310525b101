#pragma once

#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

/// Such as "ATTRIBUTE muted · dog hidden"; empty without edits.
QString describeEdits(const Trace& trace);

/// The same after "What if:". Every picture of an edited caption carries it, or it would pass for the model's own.
QString whatIfLine(const Trace& trace);

} // namespace cnm::inline widgets_painters
