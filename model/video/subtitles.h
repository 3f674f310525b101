#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline video {

struct TimedCaption {
    double start = 0; ///< In seconds, like the end.
    double end = 0;
    std::string text;
};

/// It ends in .srt or .vtt.
bool isSubtitleName(const Path& file);

/// Such as "00:01:02.500".
std::string clockTime(double seconds);

/// SubRip or WebVTT, by the file's suffix. A caption that stays the same is one subtitle.
std::string subtitlesFor(const Path& file, const std::vector<TimedCaption>& captions);

} // namespace cnm::inline video
