#pragma once

#include "base/progress.h"
#include "hub/catalogue.h"
#include "hub/hub_settings.h"

namespace cnm {

QUrl downloadUrl(const PublishedWeights& weights, const HubSettings& settings);

/// Asks the hub for the commit, the checksum and the size of the main branch. Throws Cancelled, or Error with the
/// cause.
PublishedWeights pinnedByHub(PublishedWeights weights, const HubSettings& settings, const std::stop_token& stop);

/// Blocks until `partial` has all the bytes, continuing from those already there, and retrying passing faults. It does
/// not check them. Throws Cancelled, or Error with the cause.
void download(const PublishedWeights& weights, const Path& partial, const HubSettings& settings,
              const Monitor& monitor);

/// Sleeps, or throws Cancelled as soon as `stop` fires.
void waitUnlessStopped(std::chrono::milliseconds duration, const std::stop_token& stop);

} // namespace cnm
