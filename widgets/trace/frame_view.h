#pragma once

#include "widgets/access/painted_parts.h"
#include "widgets/painters/theme.h"
#include "widgets/trace/playback.h"

#include <QPainter>
#include <QWidget>

namespace cnm::inline widgets_trace {

/// A widget that paints the playback's current frame.
class FrameView : public QWidget, public PaintedParts {
public:
    explicit FrameView(Playback* playback) : m_playback(playback)
    {
        connect(playback, &Playback::frameChanged, this, qOverload<>(&QWidget::update));
    }

protected:
    virtual void paintFrame(QPainter& painter, const Theme& theme) = 0;

    void paintEvent(QPaintEvent* /*event*/) final
    {
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        paintFrame(painter, Theme(palette()));
    }

    /// Says why there is nothing to show.
    void paintNote(QPainter& painter, const Theme& theme, const QString& text) const
    {
        setInk(painter, theme.faintText, 13);
        painter.drawText(painter.transform().inverted().mapRect(rect()), Qt::TextWordWrap | Qt::AlignCenter, text);
    }

    [[nodiscard]] Playback& playback() const { return *m_playback; }
    [[nodiscard]] const TraceFrame& frame() const { return m_playback->frame(); }

private:
    Playback* m_playback;
};

} // namespace cnm::inline widgets_trace
