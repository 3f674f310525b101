#pragma once

#include "base/progress.h"
#include "photo/photo.h"
#include "spec/model_choice.h"
#include "study/store.h"
#include "trace/trace.h"

#include <variant>

namespace cnm::inline study {

struct SystemSource {
    std::string name;
    std::variant<ModelChoice, Path> captions; ///< One of our cells, or what CaptionSource reads.
};

struct StudyDraft {
    StudyDesign design;
    Path photos; ///< A folder.
    std::vector<SystemSource> systems;
    Path references;   ///< For CIDEr-D; may be empty.
    double lead = 0.1; ///< The one whose chance of showing is reported.
};

/// How many photos in the draft's folder every imported system has a caption for. Throws Error.
size_t countUsablePhotos(const StudyDraft& draft);

using ModelCaptioner =
    std::function<Trace(const ModelChoice& modelChoice, const std::string& name, const Photo& photo)>;

/// Draws as many photos as the design can use, among those that open and that every imported system has a caption
/// for, and has our cells caption them. What is left out, and the study's power, go to the monitor. Throws Error.
void createStudy(const Path& file, const StudyDraft& draft, const ModelCaptioner& caption, const Monitor& monitor);

} // namespace cnm::inline study
