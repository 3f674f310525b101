#include "studio/pages/study/study_tables.h"

#include "study/report/report_tables.h"
#include "study/study_votes.h"
#include "widgets/painters/theme.h"

#include <QHeaderView>

namespace cnm::inline studio_pages {
namespace {

void makeFlat(QTreeWidget& table, const QString& name)
{
    table.setAccessibleName(name);
    table.setRootIsDecorated(false);
    table.setUniformRowHeights(true);
    table.setAllColumnsShowFocus(true);
}

} // namespace

RaterTable::RaterTable()
{
    makeFlat(*this, tr("Raters"));
    header()->setSectionResizeMode(QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        Q_EMIT excluded(indexOfTopLevelItem(item), item->checkState(0) == Qt::Unchecked);
    });
}

void RaterTable::fill(const VoteSet& votes, const StudyReport& report, const StudyStore* study)
{
    const QSignalBlocker onlyShown(this);
    const int current = std::max(0, currentRater());
    const ReportTable table = raterTable(report);
    const auto cellsOf = [](const std::vector<std::string>& row) {
        QStringList cells;
        std::transform(row.begin() + 1, row.end() - 1, std::back_inserter(cells), qText);
        return cells;
    };
    std::map<std::string, QStringList> started;
    for (const auto& row : table.rows) {
        started[row.front()] = cellsOf(row);
    }
    clear();
    setHeaderLabels(QStringList{tr("Counted"), tr("Items done")} + cellsOf(table.rows.front()));
    for (int rater = 0; rater < votes.raters.size(); ++rater) {
        const RaterProgress progress = study != nullptr ? progressOf(*study, rater) : RaterProgress();
        const QString done = study != nullptr ? tr("%1 of %2").arg(progress.answered).arg(progress.asked) : "-";
        auto* item =
            new QTreeWidgetItem(this, QStringList{qText(votes.raters[rater]), done} + started[votes.raters[rater]]);
        item->setSizeHint(0, {0, 26});
        item->setCheckState(0, votes.conduct.contains(rater) && votes.conduct.at(rater).isExcluded ? Qt::Unchecked
                                                                                                   : Qt::Checked);
    }
    setCurrentItem(topLevelItem(std::min(current, topLevelItemCount() - 1)));
}

ItemTable::ItemTable()
{
    makeFlat(*this, tr("Items"));
    setHeaderLabels({tr("Photo"), tr("A"), tr("B"), tr("For A"), tr("Same"), tr("For B"), tr("Comments")});
    for (int column = 0; const int width : {140, 380, 380, 55, 55, 55}) {
        setColumnWidth(column++, width);
    }
    connect(this, &QTreeWidget::itemActivated, this, &ItemTable::openCurrent);
}

void ItemTable::fill(const VoteSet& votes, const StudyStore& study)
{
    using Key = std::tuple<int, int, int>;
    const StudyPlan& plan = study.plan();
    const auto keyOf = [](int photo, int left, int right) {
        return Key(photo, std::min(left, right), std::max(left, right));
    };
    std::map<Key, std::pair<std::array<int, 3>, QStringList>> judged;
    for (const Vote& vote : votes.votes) {
        if (!votes.conduct.at(vote.rater).isExcluded) {
            ++judged[keyOf(vote.image, vote.left, vote.right)].first.at(
                1 - vote.marginFor(std::min(vote.left, vote.right)));
        }
    }
    for (int rater = 0; rater < plan.design.raters; ++rater) {
        for (const auto& [position, answer] : study.answersOf(rater)) {
            if (const StudyItem& item = plan.items[rater][position];
                !answer.comment.empty() && item.kind != ItemKind::Check) {
                judged[keyOf(item.photo, item.left, item.right)].second
                    << qText(raterName(rater) + ": " + answer.comment);
            }
        }
    }
    setSortingEnabled(false);
    clear();
    for (const auto& [key, found] : judged) {
        const auto [photo, one, other] = key;
        const auto captionOf = [&, at = photo](int system) {
            return qText(plan.systems[system] + ": " + plan.shown[at][system]);
        };
        auto* item = new QTreeWidgetItem(
            this,
            {qText(plan.photos[photo].name), captionOf(one), captionOf(other), {}, {}, {}, found.second.join(" · ")});
        item->setData(0, Qt::UserRole, QVariantList{photo, one, other});
        for (int column = 0; column < columnCount(); ++column) {
            if (column >= 3 && column < 6) {
                item->setData(column, Qt::DisplayRole, found.first.at(column - 3));
            }
            item->setToolTip(column, plainTooltip(item->text(column)));
        }
    }
    setSortingEnabled(true);
    setCurrentItem(topLevelItem(0));
}

void ItemTable::openCurrent()
{
    if (currentItem() != nullptr) {
        const QVariantList key = currentItem()->data(0, Qt::UserRole).toList();
        Q_EMIT opened(key[0].toInt(), key[1].toInt(), key[2].toInt());
    }
}

} // namespace cnm::inline studio_pages
