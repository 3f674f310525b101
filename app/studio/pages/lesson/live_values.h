#pragma once

#include "widgets/painters/trace_frame.h"

namespace cnm::inline studio_pages {

struct LiveValue {
    std::string_view name;
    const char* about;
};

/// What a step's text may ask for in braces. Each also has a form ending in 2, for the last caption of several.
inline constexpr std::array<LiveValue, 10> liveValues{
    {{"caption", "The caption"},
     {"word", "The current word"},
     {"module", "Its strongest module"},
     {"weight", "That module's weight"},
     {"probability", "The word's probability"},
     {"region", "The region that it looks at most"},
     {"attention", "That region's share of the attention"},
     {"regions", "The number of regions"},
     {"objects", "The number of detected objects"},
     {"agreement", "How many words have the module of their part of speech"}}};

/// A step's text as HTML, with its bold words and live values. A frame without a trace gives "…". Any other text in
/// braces stays as it is.
QString markupOfText(const std::string& text, const TraceFrame& first, const TraceFrame& last);

} // namespace cnm::inline studio_pages
