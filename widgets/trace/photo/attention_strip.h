#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The speaking module's attention heads as thumbnails, which a click puts on the photo. Hidden unless the attention
/// type has heads.
class AttentionStrip : public ChoiceView {
    Q_OBJECT

public:
    explicit AttentionStrip(Playback* playback);

    void setPhoto(const QImage& photo);

    /// The parts are the heads.
    [[nodiscard]] int partCount() const override;
    [[nodiscard]] QRectF partRect(int part) const override;
    [[nodiscard]] QString partName(int part) const override { return tr("Attention head %1").arg(part + 1); }

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override { playback().setAttentionHead(part == frame().attentionHead ? allHeads : part); }

private:
    QImage m_thumbnail;
};

} // namespace cnm::inline widgets_trace
