#include "studio/pages/folder/patterns_view.h"

#include "metrics/captions/caption_patterns.h"
#include "widgets/controls/card.h"

#include <ranges>

namespace cnm::inline studio_pages {
namespace {

constexpr size_t longestList = 30;
constexpr size_t wordsOfAModule = 6;

} // namespace

PatternsView::PatternsView()
{
    (new QHBoxLayout(this))->setContentsMargins({});
    m_layouts = addTable(tr("The commonest layouts"), {tr("Modules"), tr("Photos")}, 4);
    m_words = addTable(tr("Each module's commonest words"), {tr("Word"), tr("Module"), tr("Photos")}, 4);
    m_pairs = addTable(tr("Overused pairs, against COCO's captions"),
                       {tr("Word → comes with"), tr("Model"), tr("People"), tr("Photos")}, 5);
}

QTreeWidget* PatternsView::addTable(const QString& title, const QStringList& headers, int stretch)
{
    QTreeWidget* table = flatTree(title, headers);
    table->setFrameShape(QFrame::NoFrame);
    table->setToolTip(tr("Click a row for its photos"));
    const auto choose = [this](const QTreeWidgetItem* item) {
        const auto [name, records] = m_choices.at(item->data(0, Qt::UserRole).toULongLong());
        Q_EMIT chosen(name, records);
    };
    connect(table, &QTreeWidget::itemClicked, this, choose);
    connect(table, &QTreeWidget::itemActivated, this, choose);
    static_cast<QBoxLayout*>(layout())->addWidget(new Card(title, table), stretch);
    return table;
}

void PatternsView::fill(const PhotoFolder& folder)
{
    static const PairRates people = PairRates::load(shippedPairRates());
    std::vector<PatternedCaption> captions;
    captions.reserve(folder.records.size());
    for (const PhotoRecord& record : folder.records) {
        captions.push_back({tokenise(record.model.text), record.model.tags, record.model.layout});
    }
    const CaptionPatterns patterns = findPatterns(captions, people, longestList);
    m_choices.clear();
    for (QTreeWidget* table : {m_layouts, m_words, m_pairs}) {
        table->clear();
    }
    const auto add = [this](QTreeWidget* table, const QStringList& cells, const std::vector<size_t>& records) {
        auto* item = new QTreeWidgetItem(table, cells + QStringList{QString::number(records.size())});
        item->setData(0, Qt::UserRole, qulonglong{m_choices.size()});
        m_choices.emplace_back(cells.front(), records);
        return item;
    };
    for (const Pattern& layout : patterns.layouts) {
        add(m_layouts, {qText(layout.text).replace(',', ' ')}, layout.captions)
            ->setToolTip(
                0, plainTooltip(tr("Such as “%1”").arg(qText(folder.records[layout.captions.front()].model.text))));
    }
    for (const auto& [module, words] : patterns.words) {
        for (const Pattern& word : std::views::take(words, wordsOfAModule)) {
            add(m_words, {qText(word.text), moduleTitle(module)}, word.captions)
                ->setForeground(1, Theme(palette()).of(module));
        }
    }
    for (const OverusedPair& pair : patterns.pairs) {
        add(m_pairs, {qText(pair.given + " → " + pair.other), percent(pair.rate), percent(pair.peopleRate)},
            pair.captions);
    }
}

} // namespace cnm::inline studio_pages
