#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/painters/figures/overview_painter.h"

/// The edits that start from a thing on the screen. There must be a trace on show.
namespace cnm::inline studio_pages {

/// What editPart() would do.
QString editHintOf(const OverviewBox& box);

/// Hides a region, mutes a module, or takes that back. The controller and the word ask what is wanted.
void editPart(const OverviewBox& box, QPoint point, WhatIf& whatIf, Playback& playback);

/// All the edits of a part, in a menu at this point of the screen.
void offerEdits(const OverviewBox& box, QPoint point, WhatIf& whatIf, Playback& playback);

} // namespace cnm::inline studio_pages
