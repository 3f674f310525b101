#pragma once

#include "study/report/report.h"
#include "study/store.h"
#include "widgets/painters/pie_painter.h"

namespace cnm::inline exports {

std::vector<PieGroup> piesOf(const StudyReport& report);

/// By the file's suffix: .pdf, .tex, .json, or .csv with a row for each pair. Throws FileError.
void exportStudyReport(const Path& file, const StudyReport& report);

/// One page for a remote rater, with their photos inside and nothing that names a system, a photo or a check.
/// Returns its file, which is an OutputFile in `folder`.
Path exportRaterPage(const StudyStore& study, int rater, const Path& folder, bool overwrites = false);

} // namespace cnm::inline exports
