#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// Each head as a thumbnail. Choosing one puts it on the photo, and choosing it again returns to their mean.
class HeadsView : public ChoiceView {
    Q_OBJECT

public:
    /// RELATION's links out of the region that it attends to, or where the speaking module looks. The second is a low
    /// strip, which hides itself unless the attention type has heads.
    enum Kind : uint8_t { OfRelation, OfAttention };

    explicit HeadsView(Playback* playback, Kind kind = OfRelation);

    void setPhoto(const QImage& photo);

    [[nodiscard]] int partCount() const override;
    [[nodiscard]] QRectF placeOf(int part) const override;
    [[nodiscard]] QString partName(int part) const override { return tr("Head %1").arg(part + 1); }

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override;

private:
    [[nodiscard]] int chosenHead() const { return m_kind == OfRelation ? frame().head : frame().attentionHead; }

    Kind m_kind;
    QImage m_thumbnail;
};

/// The self-attention of the chosen head, from each row's region to each column's. The arcs on the photo are ringed
/// here, and pointing at a cell draws its arc there.
class RelationMatrixView : public ChoiceView {
    Q_OBJECT

public:
    explicit RelationMatrixView(Playback* playback);

    [[nodiscard]] int partCount() const override { return side() * side(); }
    [[nodiscard]] QRectF placeOf(int part) const override;
    [[nodiscard]] QString partName(int part) const override;

protected:
    [[nodiscard]] int columnCount() const override { return side(); }
    void paintParts(QPainter& painter, const Theme& theme) override;
    void pointAt(int part) override;

private:
    [[nodiscard]] int side() const;
};

} // namespace cnm::inline widgets_trace
