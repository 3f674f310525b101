#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// A column for each decoder layer: where it looks for the current word, and under that the module that it chose for
/// every word, beside the word's part of speech. Its parts are the cells of that table.
class LayersView : public ChoiceView {
    Q_OBJECT

public:
    explicit LayersView(Playback* playback);

    void setPhoto(const QImage& photo);

    [[nodiscard]] int partCount() const override { return frame().wordCount() * columnCount(); }
    [[nodiscard]] QRectF placeOf(int part) const override;
    [[nodiscard]] QString partName(int part) const override;

protected:
    [[nodiscard]] int columnCount() const override;
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override;

private:
    [[nodiscard]] double tableTop() const { return room().height() * 0.3; }
    void paintCell(QPainter& painter, const Theme& theme, int part) const;

    QImage m_thumbnail;
};

} // namespace cnm::inline widgets_trace
