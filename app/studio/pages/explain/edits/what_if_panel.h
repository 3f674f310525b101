#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/controls/layout_composer.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QRadioButton;
class QSlider;

namespace cnm::inline studio_pages {

/// The controls of every edit.
class WhatIfPanel : public QWidget {
    Q_OBJECT

public:
    WhatIfPanel(Playback* playback, WhatIf* whatIf);

Q_SIGNALS:
    void drawingRequested();

private:
    struct ModuleRow {
        QLabel* name = nullptr;
        QCheckBox* mute = nullptr;
        QSlider* weight = nullptr;
        QLabel* value = nullptr;
    };

    void layOutModules(const std::vector<Module>& modules);
    QLayout* layOutRegions();
    QLayout* layOutWords();
    /// The current word, or everyWord.
    [[nodiscard]] int scope() const;
    void showTrace();
    void refresh();
    void refreshModule(Module module);

    Playback* m_playback;
    WhatIf* m_whatIf;
    QRadioButton* m_atWord;
    QGridLayout* m_moduleGrid;
    std::map<Module, ModuleRow> m_modules;
    LayoutComposer* m_composer;
    QPushButton* m_ownLayout = nullptr;
    QComboBox* m_region;
    QPushButton* m_hide = nullptr;
    QPushButton* m_erase = nullptr;
    QPushButton* m_point = nullptr;
    QPushButton* m_draw = nullptr;
    QLineEdit* m_words;
};

} // namespace cnm::inline studio_pages
