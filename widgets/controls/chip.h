#pragma once

#include "widgets/painters/theme.h"

#include <QAbstractButton>

namespace cnm::inline widgets_controls {

/// A flat, round button for a slide, which also prints as vectors.
class Chip : public QAbstractButton {
public:
    Chip(const QString& text, bool isChosen)
    {
        setText(text);
        setCheckable(true);
        setChecked(isChosen);
        setFocusPolicy(Qt::NoFocus);
        setCursor(Qt::PointingHandCursor);
        setFont(sizedFont(font(), 13, QFont::DemiBold));
    }

    [[nodiscard]] QSize sizeHint() const override { return {fontMetrics().horizontalAdvance(text()) + 30, 28}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {50, 28}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Theme theme(palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme.accent);
        painter.setBrush(isChecked() ? theme.accent : theme.surface);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 13, 13);
        painter.setPen(isChecked() ? QColor(Qt::white) : theme.text);
        drawElided(painter, rect().adjusted(10, 0, -10, 0), Qt::AlignHCenter, text());
    }
};

} // namespace cnm::inline widgets_controls
