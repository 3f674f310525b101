#pragma once

#include "base/json/json.h"

namespace cnm::inline base {

struct SafetensorsHeader {
    Json json;
    uint64_t dataOffset = 0;
    uint64_t dataBytes = 0;
};

/// Reads none of the tensors, and checks nothing of what the header says about them.
SafetensorsHeader readSafetensorsHeader(const Path& file);

} // namespace cnm::inline base
