#pragma once

#include "base/json/json_fwd.h"

#include <string>

namespace cnm::inline train {

/// Says to a person what an epoch's record in history.jsonl says to a script.
std::string describeEpoch(const Json& record, size_t epochs);

} // namespace cnm::inline train
