#include "studio/pages/folder/review/choice_list.h"

#include "widgets/controls/row_painter.h"
#include "widgets/painters/theme.h"

#include <QKeyEvent>

namespace cnm::inline studio_pages {
namespace {

constexpr int numberWidth = 28;

void paintChoice(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index)
{
    const Theme theme(option.palette);
    if (option.state.testAnyFlags(QStyle::State_HasFocus | QStyle::State_MouseOver)) {
        painter->fillRect(option.rect, withAlpha(option.palette.color(QPalette::Active, QPalette::Highlight), 0.22));
    }
    const QRect line = option.rect.adjusted(8, 0, -8, 0);
    setInk(*painter, theme.faintText, option.font.pixelSize() - 2);
    painter->drawText(line, Qt::AlignVCenter, index.row() < 9 ? QString::number(index.row() + 1) : QString());
    const QString note = index.data(Qt::AccessibleDescriptionRole).toString();
    painter->drawText(line, Qt::AlignVCenter | Qt::AlignRight, note);
    const QRect room = line.adjusted(numberWidth - 8, 0, -painter->fontMetrics().horizontalAdvance(note), 0);
    painter->setFont(option.font);
    painter->setPen(theme.text);
    drawElided(*painter, room, Qt::AlignLeft, index.data().toString());
}

} // namespace

ChoiceList::ChoiceList()
{
    setItemDelegate(new RowPainter(this, paintChoice, {numberWidth, 0}, 1.5));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus); // A click must leave the caption as it is, with its chosen word.
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::clicked, this, [this](const QModelIndex& index) { Q_EMIT taken(index.row()); });
}

bool ChoiceList::setRows(const QList<Row>& rows)
{
    if (rows == m_rows) {
        return false;
    }
    m_rows = rows;
    clear();
    for (const auto& [text, note] : rows) {
        auto* item = new QListWidgetItem(text, this);
        item->setToolTip(plainTooltip(text));
        item->setData(Qt::AccessibleDescriptionRole, note);
    }
    return true;
}

QString ChoiceList::spoken() const
{
    QStringList parts;
    for (const Row& row : m_rows) {
        parts << QString::number(parts.size() + 1) + " " + row.text;
    }
    return parts.join(", ");
}

void ChoiceList::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentRow() >= 0) {
        Q_EMIT taken(currentRow());
    } else if (!event->text().trimmed().isEmpty()) {
        event->ignore(); // Typing is for the caption, and not a search of the list.
    } else {
        QListWidget::keyPressEvent(event);
    }
}

} // namespace cnm::inline studio_pages
