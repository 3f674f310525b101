#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// Over an edited caption: the caption without edits, and the way back to it. Over a given one, what the photo does not
/// bear out.
class BeforeBar : public QWidget {
    Q_OBJECT

public:
    /// Without `whatIf`, as on a slide, it has no way back.
    explicit BeforeBar(WhatIf* whatIf);

    /// Hides itself for a trace without edits. `before` may be null. Returns the words of `after` to mark.
    std::vector<bool> compare(const Trace* before, const Trace* after);

private:
    QLabel* m_text;
    bool m_canReset;
    QWidget* m_reset;
};

} // namespace cnm::inline studio_pages
