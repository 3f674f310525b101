#include "studio/pages/study/results/rater_table.h"

#include "study/report/report_tables.h"
#include "widgets/painters/theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace cnm::inline studio_pages {

RaterTable::RaterTable()
{
    setAccessibleName(tr("Raters"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        Q_EMIT excluded(indexOfTopLevelItem(item), item->checkState(0) == Qt::Unchecked);
    });
}

void RaterTable::fill(const StudyStanding& standing, const StudyReport& report)
{
    const QSignalBlocker onlyShown(this);
    const int current = std::max(0, currentRater());
    const int place = verticalScrollBar()->value();
    const ReportTable table = raterTable(report);
    const auto cellsOf = [](const std::vector<std::string>& row) {
        QStringList cells;
        std::transform(row.begin() + 1, row.end() - 1, std::back_inserter(cells), qText);
        return cells;
    };
    std::map<std::string, std::pair<QStringList, QString>> started;
    for (size_t row = 1; const RaterResult& rater : report.raters) {
        QStringList flags;
        std::ranges::transform(rater.flags, std::back_inserter(flags), qText);
        started[rater.name] = {cellsOf(table.rows.at(row++)), flags.isEmpty() ? "" : "⚠ " + flags.join("; ")};
    }
    clear();
    setColumnCount(0);
    setHeaderLabels(QStringList{tr("Counted"), tr("Items done"), tr("Who")} + cellsOf(table.rows.front()) +
                    QStringList{tr("Reasons for doubt")});
    const VoteSet& votes = standing.votes;
    for (int rater = 0; rater < votes.raters.size(); ++rater) {
        const QString done =
            standing.progress.empty()
                ? "-"
                : tr("%1 of %2").arg(standing.progress[rater].answered).arg(standing.progress[rater].asked);
        const auto& [cells, flags] = started[votes.raters[rater]];
        auto* item = new QTreeWidgetItem(
            this, QStringList{qText(votes.raters[rater]), done, qText(standing.holderOf(rater))} + cells);
        item->setText(columnCount() - 1, flags);
        item->setToolTip(columnCount() - 1, flags.isEmpty() ? "" : plainTooltip(flags));
        item->setSizeHint(1, {84, 26});
        item->setCheckState(0, votes.counts(rater) ? Qt::Checked : Qt::Unchecked);
    }
    for (int column = 0; column < columnCount() - 1; ++column) {
        setColumnWidth(column, std::max(sizeHintForColumn(column), header()->sectionSizeHint(column)) + 16);
    }
    setCurrentItem(topLevelItem(std::min(current, topLevelItemCount() - 1)));
    verticalScrollBar()->setValue(place);
}

} // namespace cnm::inline studio_pages
