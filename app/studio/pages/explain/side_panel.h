#pragma once

#include "studio/pages/explain/part_panel.h"
#include "widgets/trace/overview_view.h"

namespace cnm::inline studio_pages {

class ModelPanel;

/// What is beside the photo. Why and What if share the picture of the model, whose parts open under Why.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    SidePanel(Playback* playback, WhatIf* whatIf, ModelPanel* modelPanel, QWidget* swapPanel);

    void setPhoto(const QImage& photo);
    [[nodiscard]] SideView view() const { return m_view; }
    [[nodiscard]] bool isPartOpen() const { return !m_parts->isHidden(); }
    /// Without a part, the equations are those of the part that was open last.
    void showView(SideView view, std::optional<DiagramPart> part = {});
    [[nodiscard]] PartPanel& parts() const { return *m_parts; }

Q_SIGNALS:
    void viewChanged();
    /// The keys are to go back to the playback.
    void typingEnded();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* layOutWhy();
    void showLead();
    void openPart(const OverviewBox& box);

    Playback* m_playback;
    WhatIf* m_whatIf;
    QTabBar* m_tabs;
    QLabel* m_headline;
    QLabel* m_lead;
    OverviewView* m_picture;
    QWidget* m_why;
    PartPanel* m_parts;
    QWidget* m_edits;
    QWidget* m_swap;
    SideView m_view = SideView::Why;
};

} // namespace cnm::inline studio_pages
