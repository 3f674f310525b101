#pragma once

#include "trace/trace.h"

namespace cnm::inline trace {

/// Edits that were made on the run `from`, for another run of the same photo, whose trace `to` has no edits. A region
/// is known again by its box. What the other model lacks, or cannot do, is left out.
Edits carryEdits(const Edits& edits, const Trace& from, const Trace& to);

/// Those that mean the same on any photo: they name no region, and no place in one caption.
Edits editsForAnyPhoto(const Edits& edits);

} // namespace cnm::inline trace
