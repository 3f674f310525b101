#pragma once

#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// A painted view whose parts can be pointed at and chosen, by the mouse or by the arrows and Enter. A part's name is
/// also its tooltip.
class ChoiceView : public FrameView {
public:
    /// Beyond `usualWidth` it is drawn larger, letters and all.
    explicit ChoiceView(Playback* playback, double usualWidth = 700);

    [[nodiscard]] QRectF partRect(int part) const final { return zoom().mapRect(placeOf(part)); }
    [[nodiscard]] bool isCurrentPart(int part) const override { return part == m_pointed; }

protected:
    static constexpr int noPart = -1;

    /// Both are in the units in which it paints.
    [[nodiscard]] virtual QRectF placeOf(int part) const = 0;
    [[nodiscard]] QSizeF room() const { return QSizeF(size()) / zoom().m11(); }
    /// With more than one, the view takes Left and Right from the playback while it has the focus.
    [[nodiscard]] virtual int columnCount() const { return 1; }
    virtual void paintParts(QPainter& painter, const Theme& theme) = 0;
    virtual void pointAt(int /*part*/) {}

    [[nodiscard]] int pointedPart() const { return m_pointed < partCount() ? m_pointed : noPart; }

    void paintFrame(QPainter& painter, const Theme& theme) final;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] QTransform zoom() const;
    void point(int part);
    [[nodiscard]] int stepOf(int key) const;
    bool press(int key);

    double m_usualWidth;
    int m_pointed = noPart;
};

} // namespace cnm::inline widgets_trace
