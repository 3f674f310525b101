#pragma once

#include <nlohmann/json_fwd.hpp>

namespace cnm::inline base {

/// Keeps keys in the order written, so that files and output read well.
using Json = nlohmann::ordered_json;

} // namespace cnm::inline base
