#pragma once

#include "studio/pages/explain/edits/what_if.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/layers_view.h"

class QButtonGroup;
class QStackedLayout;

namespace cnm::inline studio_pages {

class NamesPanel;
class RegionsPanel;

/// What is beside the photo: one of the three tabs, or a view of an opened part. Sessions store the numbers.
enum class SideView : uint8_t { Why, WhatIf, Names, Regions, Beam, Heads, Layers, Check, Swap, Equations };

/// The inside of one part of the model, with a button for each of its views and the way back.
class PartPanel : public QWidget {
    Q_OBJECT

public:
    PartPanel(Playback* playback, WhatIf* whatIf, QWidget* beamChooser);

    void setPhoto(const QImage& photo);
    /// `part` counts for the equations. Every other view belongs to one part.
    void open(SideView view, DiagramPart part);
    [[nodiscard]] DiagramPart part() const { return m_part; }
    [[nodiscard]] NamesPanel& names() const { return *m_names; }
    [[nodiscard]] RegionsPanel& regions() const { return *m_regions; }

Q_SIGNALS:
    void viewRequested(cnm::SideView view);

private:
    void addView(SideView view, const QString& name, std::initializer_list<std::pair<QString, QWidget*>> parts);

    QLabel* m_title;
    QHBoxLayout* m_header;
    QButtonGroup* m_buttons;
    QStackedLayout* m_views;
    HeadsView* m_heads;
    LayersView* m_layers;
    EquationView* m_equations;
    HeadsView* m_attentionHeads;
    NamesPanel* m_names;
    RegionsPanel* m_regions;
    DiagramPart m_part = DecoderPart::Controller;
};

} // namespace cnm::inline studio_pages
