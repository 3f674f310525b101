#pragma once

#include "base/error.h"

namespace cnm::testing {

inline Path fixture(const std::string& name)
{
    return Path(CNM_SOURCE_DIR) / "tests" / "data" / name;
}

inline Path example(const std::string& name)
{
    return Path(CNM_SOURCE_DIR) / "resources" / "examples" / name;
}

} // namespace cnm::testing
