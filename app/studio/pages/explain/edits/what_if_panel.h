#pragma once

#include "studio/pages/explain/edits/what_if.h"

#include <QWidget>

class QVBoxLayout;

namespace cnm::inline studio_pages {

/// The words that could take the current one's place, and the edits in force, each with its own undo.
class WhatIfPanel : public QWidget {
    Q_OBJECT

public:
    WhatIfPanel(Playback* playback, WhatIf* whatIf);

private:
    QLayout* layOutWords();
    void listEdits();

    Playback* m_playback;
    WhatIf* m_whatIf;
    QVBoxLayout* m_rows = nullptr;
};

} // namespace cnm::inline studio_pages
