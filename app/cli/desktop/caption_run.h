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
};

/// What cnm caption does once its options are read.
ExitStatus runCaptioning(const CaptionRun& run, const Monitor& monitor);

} // namespace cnm::cli
