#pragma once

#include "cli/desktop/captioning.h"
#include "data/sidecars.h"

namespace cnm::cli {

struct CaptionRun {
    std::vector<std::string> paths;
    bool json = false;
    bool isRecursive = false;
    bool writesSidecars = false;
    bool overwrites = false;
    SidecarKind sidecarKind = SidecarKind::Text;
    std::string output;
    size_t shard = 0;
    size_t shards = 1;
    CaptionChoices choices;
    double every = 0; ///< Seconds between the frames of a video that are captioned; 0 to take no videos.
};

/// One line of standard output, whose fields are parted by tabs.
void printFields(const std::vector<std::string>& fields);

/// What cnm caption does once its options are read.
ExitStatus runCaptioning(const CaptionRun& run, const Monitor& monitor);

} // namespace cnm::cli
