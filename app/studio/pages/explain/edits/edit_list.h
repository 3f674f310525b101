#pragma once

#include "studio/pages/explain/edits/what_if.h"

#include <QWidget>

namespace cnm::inline studio_pages {

/// The edits in force, each with its own undo.
class EditList : public QWidget {
    Q_OBJECT

public:
    EditList(Playback* playback, WhatIf* whatIf);

private:
    void list(const Trace* trace, WhatIf* whatIf);
};

} // namespace cnm::inline studio_pages
