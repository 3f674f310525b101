#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/painters/figures/overview_painter.h"

class QMenu;

/// The edits that start from a thing on the screen.
namespace cnm::inline studio_pages {

/// What editPart() would do.
QString editHintOf(const OverviewBox& box);

/// Hides a region, mutes a module, or takes that back. The controller asks for a layout, and the word gives the focus
/// to `panel`, where it is changed.
void editPart(const OverviewBox& box, WhatIf& whatIf, Playback& playback, QWidget* panel);

/// In a menu at this point of the screen.
void offerModuleEdits(Module module, QPoint point, WhatIf& whatIf, Playback& playback, QWidget* parent);

void addRegionEdits(QMenu& menu, int region, WhatIf& whatIf, const TraceFrame& frame);

} // namespace cnm::inline studio_pages
