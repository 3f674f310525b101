#pragma once

#include "base/progress.h"
#include "gpu/runtime.h"
#include "hub/hub_settings.h"

namespace cnm::inline hub {

/// Downloads, checks and unpacks the wheels that are missing, and continues where an earlier call stopped. It needs no
/// driver. Throws Cancelled, or an Error that says what to do. Needs a QCoreApplication.
void installGpuRuntime(const GpuRuntime& runtime, HubSettings settings, const Monitor& monitor);

} // namespace cnm::inline hub
