#pragma once

#include <QPainter>
#include <QStyledItemDelegate>

namespace cnm::inline widgets_controls {

/// Draws the rows of a list with a function, which may leave the painter in any state.
class RowPainter : public QStyledItemDelegate {
public:
    using Paint = void (*)(QPainter*, const QStyleOptionViewItem&, const QModelIndex&);

    /// A row is `size`, and `lines` lines of the list's type higher.
    RowPainter(QObject* parent, Paint paintRow, QSize size, double lines = 0)
        : QStyledItemDelegate(parent), m_paint(paintRow), m_size(size), m_lines(lines)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        m_paint(painter, option, index);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return m_size + QSize(0, qRound(m_lines * option.fontMetrics.lineSpacing()));
    }

private:
    Paint m_paint;
    QSize m_size;
    double m_lines;
};

} // namespace cnm::inline widgets_controls
