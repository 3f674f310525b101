#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"
#include "metrics/grid/grid_table.h"

/// Each job of cnm grid run leaves a file in a folder of its own, so that jobs on many machines never share one.
namespace cnm::inline metrics {

/// `terms` are what the rows were measured under.
void writeGridResult(const Path& jobFolder, const Json& terms, const GridTable& rows);

/// Null if the job has not finished.
Json termsOfGridResult(const Path& jobFolder);

/// Of all finished jobs in the folder. There must be one.
GridTable readGridResults(const Path& folder);

} // namespace cnm::inline metrics
