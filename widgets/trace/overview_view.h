#pragma once

#include "widgets/painters/figures/overview_painter.h"
#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The whole model on one screen. Its parts are the model's.
class OverviewView : public ChoiceView {
    Q_OBJECT

public:
    explicit OverviewView(Playback* playback);

    void setPhoto(const QImage& photo, const QString& backbone);

    [[nodiscard]] int partCount() const override { return static_cast<int>(boxes().size()); }
    [[nodiscard]] QRectF partRect(int part) const override { return placement().mapRect(boxes().at(part).rect); }
    [[nodiscard]] QString partName(int part) const override;
    [[nodiscard]] std::vector<OverviewBox> boxes() const;

Q_SIGNALS:
    void chosen(const cnm::OverviewBox& box);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override { Q_EMIT chosen(boxes().at(part)); }

private:
    [[nodiscard]] QTransform placement() const;

    std::optional<OverviewPainter> m_painter;
};

} // namespace cnm::inline widgets_trace
