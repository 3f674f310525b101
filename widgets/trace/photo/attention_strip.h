#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// What is special about the attention type, for the current word: its gates, its sentinel's shares, and its heads as
/// thumbnails, which a click puts on the photo. Hidden for a type that has none of these.
class AttentionStrip : public ChoiceView {
    Q_OBJECT

public:
    explicit AttentionStrip(Playback* playback);

    void setPhoto(const QImage& photo);

    /// Empty for a head that is not on show.
    [[nodiscard]] QRectF headRect(int head) const;

    /// The parts are the heads.
    [[nodiscard]] int partCount() const override;
    [[nodiscard]] QRectF partRect(int part) const override { return headRect(part); }
    [[nodiscard]] QString partName(int part) const override { return tr("Attention head %1").arg(part + 1); }

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override { playback().setAttentionHead(part == frame().attentionHead ? allHeads : part); }

private:
    void paintMeters(QPainter& painter, const Theme& theme, const QRectF& room) const;
    void paintHeads(QPainter& painter, const Theme& theme) const;

    QImage m_thumbnail;
};

} // namespace cnm::inline widgets_trace
