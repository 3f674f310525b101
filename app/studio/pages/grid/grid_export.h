#pragma once

#include "metrics/grid/grid_report.h"

namespace cnm::inline studio_pages {

/// By the file's suffix: the charts as .svg or .pdf, or the cells as .csv or .tex. Throws FileError.
void exportGrid(const Path& file, const GridAnalysis& analysis, const std::string& label);

} // namespace cnm::inline studio_pages
