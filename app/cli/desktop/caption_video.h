#pragma once

#include "cli/desktop/caption_run.h"
#include "video/subtitles.h"

namespace cnm::cli {

struct CaptionedVideo {
    std::vector<TimedCaption> sentences;
    bool isWhole = true; ///< No frame is missing or has failed.
};

/// Prints a line for each frame. A video that cannot be read is reported to the monitor.
CaptionedVideo captionVideo(const Path& video, bool printsName, const CaptionRun& run, const ChosenCaptioner& captioner,
                            const Monitor& monitor);

/// For a run whose output is a file of subtitles.
ExitStatus writeSubtitles(const CaptionRun& run, const Monitor& monitor);

} // namespace cnm::cli
