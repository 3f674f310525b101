#pragma once

#include "base/json/json_fwd.h"
#include "studio/common/kept_result.h"

namespace cnm::inline studio_common {

/// A model's folder is written as its private name.
Json modelChoiceToJson(const ModelChoice& modelChoice);
ModelChoice modelChoiceFromJson(const Json& json);

/// As a file would give it back, so that it is the same photo before and after a save. Saving it again loses nothing.
QImage asSaved(const QImage& photo);

/// The results name their photos by their places in the list `photos`, which holds each once.
Json resultsToJson(const std::vector<KeptResult>& results, Json& photos);

/// Both throw FileError, or what the JSON library throws.
std::vector<QImage> photosFromJson(const Json& photos, const Path& file);
std::vector<KeptResult> resultsFromJson(const Json& json, const std::vector<QImage>& photos, const Path& file);

inline constexpr size_t mostResultsSideBySide = 4;

} // namespace cnm::inline studio_common
