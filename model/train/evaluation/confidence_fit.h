#pragma once

#include "explain/confidence.h"
#include "features/feature_cache.h"

namespace cnm::inline train {

struct JudgedTrace {
    const CaptionedImage* image = nullptr;
    Trace trace; ///< Only its words, its regions and its confidence are needed.
};

/// Whether the references bear out every noun.
bool isBorneOut(const Trace& trace, const CaptionedImage& image);

/// The text of resources/names/confidence.json. The traces must be of photos that the model did not train on. Throws
/// Error unless the features can be matched with names, and there are enough photos with references.
std::string fitConfidence(std::vector<JudgedTrace> traces, const FeatureCache& features, const RegionPolicy& policy);

} // namespace cnm::inline train
