#pragma once

#include "base/progress.h"
#include "hub/hub_settings.h"
#include "spec/catalogue.h"

#include <optional>

namespace cnm::inline hub {

/// The file of these weights: from the local folder, from the Hugging Face cache, or else downloaded into that cache.
/// Only a file with the right checksum ever gets a name that others read, and one that has changed since is checked
/// again. Throws Cancelled, or an Error that says what to do. Needs a QCoreApplication.
Path obtainWeights(const PublishedWeights& weights, const HubSettings& settings, const Monitor& monitor);

/// Whether obtainWeights() would need no download.
bool isDownloaded(const PublishedWeights& weights, const HubSettings& settings);

/// Nothing if they are not in the cache.
std::optional<Path> cachedFile(const PublishedWeights& weights, const HubSettings& settings);

/// Removes that file and its blob, and leaves the rest of the repository's folder. Throws FileError.
void removeFromCache(const PublishedWeights& weights, const HubSettings& settings);

/// obtainWeights() by a network's name, under the environment's settings.
WeightsFinder weightsFinder(const Monitor& monitor);

} // namespace cnm::inline hub
