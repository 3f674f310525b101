#pragma once

#include "widgets/painters/theme.h"

#include <QLabel>
#include <QPainter>

namespace cnm::inline widgets_controls {

/// One line of plain text that takes the room that it is given, and ends in "…" where that is too little.
class ElidedLabel : public QLabel {
public:
    /// Its letters are faint unless they are bold.
    explicit ElidedLabel(int pixels, QFont::Weight weight = QFont::Normal)
    {
        setFont(sizedFont(font(), pixels, weight));
        setForegroundRole(weight == QFont::Normal ? QPalette::PlaceholderText : QPalette::WindowText);
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment() | Qt::AlignVCenter),
                                fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
    }
};

} // namespace cnm::inline widgets_controls
