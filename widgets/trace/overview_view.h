#pragma once

#include "widgets/painters/figures/overview_painter.h"
#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The picture of the model. Its parts are the model's.
class OverviewView : public ChoiceView {
    Q_OBJECT

public:
    explicit OverviewView(Playback* playback);

    void setPhoto(const QImage& photo);
    /// Rings the part whose equations are on show.
    void markOpen(std::optional<DiagramPart> part);
    /// Says what a click on a part does, in its name.
    void setHint(const std::function<QString(const OverviewBox&)>& hint) { m_hint = hint; }

    [[nodiscard]] int partCount() const override { return static_cast<int>(boxes().size()); }
    [[nodiscard]] QRectF placeOf(int part) const override { return boxes().at(part).rect; }
    [[nodiscard]] QString partName(int part) const override;
    [[nodiscard]] std::vector<OverviewBox> boxes() const { return OverviewPainter::boxes(frame(), rect()); }
    void choose(int part) override;

Q_SIGNALS:
    /// The point is on the screen.
    void chosen(const cnm::OverviewBox& box, QPoint point);
    /// By a right click or the menu key.
    void menuRequested(const cnm::OverviewBox& box, QPoint point);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void pointAt(int part) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    OverviewPainter m_painter;
    std::optional<DiagramPart> m_open;
    std::function<QString(const OverviewBox&)> m_hint = [](const OverviewBox&) { return tr("Click to look inside."); };
};

} // namespace cnm::inline widgets_trace
