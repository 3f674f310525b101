#pragma once

#include "studio/explain/what_if.h"

#include <QWidget>

class QLabel;

namespace cnm {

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

} // namespace cnm
