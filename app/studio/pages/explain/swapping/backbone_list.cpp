#include "studio/pages/explain/swapping/backbone_list.h"

#include "export/model_names.h"
#include "widgets/painters/theme.h"

#include <QHeaderView>

namespace cnm::inline studio_pages {

BackboneList::BackboneList() : QTableWidget(0, 3)
{
    setAccessibleName(tr("Backbones"));
    setHorizontalHeaderLabels({tr("Backbone"), tr("Its caption"), tr("CIDEr-D")});
    horizontalHeaderItem(2)->setToolTip(tr("The usual score for captions, on photos from COCO. Higher is better."));
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    verticalHeader()->hide();
    setShowGrid(false);
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
    viewport()->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QTableWidget::cellClicked, &QTableWidget::cellActivated}) {
        connect(this, signal, this, [this](int row) { Q_EMIT chosen(std::string(m_rows.at(row).backbone)); });
    }
}

void BackboneList::setRows(std::vector<BackboneRow> rows)
{
    m_rows = std::move(rows);
    fill();
}

void BackboneList::fill()
{
    const Theme theme(palette());
    const int pixels = std::clamp(width() / 52, 12, 20);
    verticalHeader()->setMinimumSectionSize(pixels * 11 / 6);
    for (int column = 0; column < columnCount(); ++column) {
        horizontalHeaderItem(column)->setForeground(theme.faintText);
    }
    setRowCount(static_cast<int>(m_rows.size()));
    for (int row = 0; row < rowCount(); ++row) {
        const BackboneRow& own = m_rows[row];
        const QStringList texts{titleOfBackbone(own.backbone), own.caption, own.score};
        for (int column = 0; column < texts.size(); ++column) {
            auto* entry = new QTableWidgetItem(texts[column]);
            entry->setFont(sizedFont(font(), pixels, column == 0 ? QFont::DemiBold : QFont::Normal));
            entry->setForeground(column == 0 || (column == 1 && own.hasCaption) ? theme.text : theme.faintText);
            entry->setBackground(withAlpha(theme.accent, own.isChosen ? 0.18 : 0));
            entry->setToolTip(plainTooltip(own.tooltip));
            // Left and right step through the words, so each cell reads out its whole row.
            entry->setData(Qt::AccessibleTextRole, texts.join(", ") + (own.isChosen ? tr(", chosen") : ""));
            setItem(row, column, entry);
        }
    }
    for (const int column : {0, 2}) {
        setColumnWidth(column,
                       std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column)) + (pixels / 2));
    }
    resizeRowsToContents();
    updateGeometry();
}

QSize BackboneList::sizeHint() const
{
    return {400, horizontalHeader()->sizeHint().height() + verticalHeader()->length()};
}

void BackboneList::resizeEvent(QResizeEvent* event)
{
    QTableWidget::resizeEvent(event);
    fill();
}

} // namespace cnm::inline studio_pages
