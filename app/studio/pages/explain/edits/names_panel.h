#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// The names on offer, the words that the caption must include, and the user's own names.
class NamesPanel : public QWidget {
    Q_OBJECT

public:
    NamesPanel(Playback* playback, WhatIf* whatIf);

    /// As they were typed, also if they are not in use yet.
    [[nodiscard]] QString typedNames() const { return m_ownNames->toPlainText(); }
    /// Shows them and puts them to use.
    void setTypedNames(const QString& text);

Q_SIGNALS:
    void namesChanged(const std::vector<std::string>& names);

private:
    void require();
    void useNames();
    void openFile();

    WhatIf* m_whatIf;
    QLineEdit* m_required;
    QPlainTextEdit* m_ownNames;
    QLabel* m_state;
};

} // namespace cnm::inline studio_pages
