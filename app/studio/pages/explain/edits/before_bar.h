#pragma once

#include "studio/pages/explain/edits/what_if.h"

#include <QWidget>

class QLabel;

namespace cnm::inline studio_pages {

/// Over an edited caption: the caption without edits, with the words that went struck out, and the way back to it.
class BeforeBar : public QWidget {
    Q_OBJECT

public:
    explicit BeforeBar(WhatIf* whatIf);

    /// Hides itself for a trace without edits. `before` may be null. Returns which words of `after` are new.
    std::vector<bool> compare(const Trace* before, const Trace* after);

private:
    QLabel* m_text;
};

} // namespace cnm::inline studio_pages
