#pragma once

#include "base/error.h"
#include "metrics/captions/caption_scores.h"

#include <optional>

/// METEOR and SPICE are defined by their authors' programs and data, so an imitation would be another metric.
namespace cnm::inline metrics {

struct JarScore {
    std::optional<double> value;
    std::string whyNot; ///< Set when there is no value.
};

/// `folder` is pycocoevalcap's, or any that has the jar at most three levels down. It may be empty.
JarScore runMeteor(const CaptionSet& captions, const Path& folder);
JarScore runSpice(const CaptionSet& captions, const Path& folder);

} // namespace cnm::inline metrics
