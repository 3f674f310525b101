#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// For the current word: each region's attention and each module's weight, beside the drop in the word's probability
/// without it, and how well the two agree. Its parts are the listed regions.
class FaithfulnessView : public ChoiceView {
    Q_OBJECT

public:
    explicit FaithfulnessView(Playback* playback);

    [[nodiscard]] int partCount() const override { return static_cast<int>(listedRegions().size()); }
    [[nodiscard]] QRectF placeOf(int part) const override { return rowRect(part + 1); }
    [[nodiscard]] QString partName(int part) const override;

    /// For the word, and for the whole caption.
    [[nodiscard]] QStringList verdicts() const;

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void pointAt(int part) override;

private:
    struct Row {
        QString name;
        std::optional<float> weight;
        float drop = 0;
        QColor colour;
    };

    /// The most attended, with the one of the greatest drop among them.
    [[nodiscard]] std::vector<int> listedRegions() const;
    [[nodiscard]] QRectF rowRect(int row) const;
    void paintTitles(QPainter& painter, const Theme& theme, int row, const QStringList& titles) const;
    void paintRow(QPainter& painter, const Theme& theme, int place, const Row& row) const;
};

} // namespace cnm::inline widgets_trace
