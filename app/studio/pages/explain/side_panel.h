#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/controller_diagram.h"
#include "widgets/trace/words/layers_view.h"

#include <QWidget>

class QMenu;
class QTabBar;

namespace cnm::inline studio_pages {

class NamesPanel;
class RegionsPanel;

/// The tabs beside the photo.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    enum Tab : uint8_t { Inside, Edit, Names, Regions, Beam, Heads, Layers, Check, Swap };

    SidePanel(Playback* playback, WhatIf* whatIf, QWidget* modelPanel, QWidget* swapPanel);

    void setPhoto(const QImage& photo);
    void setEditable(bool isEditable);
    [[nodiscard]] Tab tab() const;
    void showTab(Tab tab);
    [[nodiscard]] ControllerDiagram& diagram() const { return *m_diagram; }
    [[nodiscard]] NamesPanel& names() const { return *m_names; }
    [[nodiscard]] RegionsPanel& regions() const { return *m_regions; }
    void fillMenu(QMenu* view);

Q_SIGNALS:
    void tabChanged();
    /// One of its tabs was asked for.
    void wanted();
    void drawingRequested();
    /// Esc was pressed in a text field.
    void typingEnded();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* layOutInside(Playback* playback, WhatIf* whatIf);

    QTabBar* m_tabs;
    ControllerDiagram* m_diagram;
    HeadsView* m_heads;
    LayersView* m_layers;
    NamesPanel* m_names;
    RegionsPanel* m_regions;
    QWidget* m_whatIfPanel = nullptr;
};

} // namespace cnm::inline studio_pages
