#pragma once

#include <QLabel>
#include <QPainter>

namespace cnm::inline widgets_controls {

/// One line of plain text that takes the room that it is given, and ends in "…" where that is too little.
class ElidedLabel : public QLabel {
public:
    ElidedLabel()
    {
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
