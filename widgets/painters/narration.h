#pragma once

#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

/// The frame in a sentence: what the word's module looked at, or which words used the hovered region.
QString narrate(const TraceFrame& frame);

/// Such as "woman → holding → dog". It is empty unless the current word's strongest link joins the regions that the
/// nouns before and after it looked at, since any other link would misread as part of the sentence.
QString linkSentence(const TraceFrame& frame);

} // namespace cnm::inline widgets_painters
