#pragma once

#include "base/error.h"
#include "spec/architecture.h"

namespace cnm::inline captioner {

/// FUNCTION, and every visual module in the table.
std::vector<Module> knownModules();

/// Throws, blaming `file`, unless the tables have the architecture's decoder and modules.
void requireKnownParts(const Architecture& architecture, const Path& file);

} // namespace cnm::inline captioner
