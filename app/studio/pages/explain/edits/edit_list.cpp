#include "studio/pages/explain/edits/edit_list.h"

#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

EditList::EditList(Playback* playback, WhatIf* whatIf)
{
    setAccessibleName(tr("Edits in force"));
    withoutMargins<QVBoxLayout>(this, 3)->setAlignment(Qt::AlignTop);
    setContentsMargins(2, 12, 0, 0);
    // Queued, since the click on a row may be what ends that row.
    connect(
        playback, &Playback::traceChanged, this, [=, this] { list(playback->frame().trace.get(), whatIf); },
        Qt::QueuedConnection);
}

void EditList::list(const Trace* trace, WhatIf* whatIf)
{
    const std::vector<EditInForce> edits = trace != nullptr ? editsInForce(*trace) : std::vector<EditInForce>();
    if (isAncestorOf(window()->focusWidget())) { // Or the keyboard would be lost with the row.
        setFocus();
    }
    emptyOut(layout());
    layout()->addWidget(plainLabel(edits.empty() ? tr("No edits yet") : accessibleName(), 15, QFont::DemiBold));
    for (const EditInForce& edit : edits) {
        auto* row = new QWidget;
        auto* line = withoutMargins<QHBoxLayout>(row, 10);
        const auto undo = [=] { whatIf->takeBack(edit); };
        addTo(line,
              {named(button(tr("Undo"), this, undo), tr("Undo %1").arg(edit.text)), {plainLabel(edit.text, 14), 1}});
        if (const int region = edit.hiddenRegion; region != noRegion) {
            const auto erase = [=] { whatIf->setErased(region, true); };
            addTo(line, {{faintLabel(tr("Other regions still see its pixels.")), 1},
                         button(tr("Erase"), tr("Paint its pixels grey, and look at the photo again"), this, erase)});
        }
        layout()->addWidget(row);
    }
}

} // namespace cnm::inline studio_pages
