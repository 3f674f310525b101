#include "studio/pages/grid/grid_page.h"

#include "export/model_names.h"
#include "spec/attention_types.h"
#include "spec/catalogue.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/grid/grid_export.h"
#include "text/photo_names.h"
#include "widgets/controls/card.h"

#include <QFileDialog>
#include <QTableWidget>

namespace cnm::inline studio_pages {
namespace {

constexpr int isBackboneRole = Qt::UserRole;
constexpr int idRole = Qt::UserRole + 1;

/// The default model with this backbone and attention type, if we have both.
std::optional<ModelChoice> modelChoiceOf(const GridCell& cell)
{
    if (!isBackbone(cell.backbone) || std::ranges::count(attentionNames(), cell.attention) == 0) {
        return std::nullopt;
    }
    return ModelChoice{.backbone = cell.backbone, .attention = cell.attention};
}

GridAnalysis analyseWithTitles(GridSource source, GridOptions question)
{
    for (GridRow& row : source.table) {
        row.backbone = titleOfBackbone(row.backbone).toStdString();
        row.attention = titleOfAttention(row.attention).toStdString();
    }
    for (const std::string& name : std::exchange(question.withoutBackbones, {})) {
        question.withoutBackbones.insert(titleOfBackbone(name).toStdString());
    }
    for (const std::string& name : std::exchange(question.withoutAttentions, {})) {
        question.withoutAttentions.insert(titleOfAttention(name).toStdString());
    }
    return analyseSource(source, question);
}

} // namespace

GridPage::GridPage(Workspace& workspace)
    : Page(workspace, tr("Grid"), tr("Score = mean μ + backbone α + attention type β + interaction γ")),
      m_sources(named(new QComboBox, tr("Table"))), m_metric(new QComboBox), m_cost(new QComboBox),
      m_beam(new QComboBox), m_noise(new QDoubleSpinBox),
      m_included(named(new QListWidget, tr("Rows and columns to include"))), m_notice(new NoticeBar("gridNotice")),
      m_label(plainLabel({}, 12, QFont::DemiBold)), m_verdict(plainLabel({}, 12)),
      m_table(named(new QTableWidget, tr("Cells")))
{
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->verticalHeader()->hide();
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->setToolTip(tr("The changes are against the table's first row with that attention type, as in the paper."));
    auto* charts = new QWidget;
    m_tiles = withoutMargins<QGridLayout>(charts);
    for (const GridChart kind : allGridCharts) {
        m_charts.push_back(new GridChartView(kind));
        (new Card({}, m_charts.back()))->setParent(charts);
        connect(m_charts.back(), &GridChartView::cellClicked, this, &GridPage::explain);
    }
    auto* views = new QStackedWidget;
    views->addWidget(scrolling(charts));
    views->addWidget(new Card({}, m_table));
    auto* tabs = new QTabBar;
    tabs->addTab(tr("Charts"));
    tabs->addTab(tr("Table"));
    connect(tabs, &QTabBar::currentChanged, views, &QStackedWidget::setCurrentIndex);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    addTo(words, {m_label, m_verdict});
    auto* top = new QHBoxLayout;
    top->addLayout(words, 1);
    top->addWidget(tabs, 0, Qt::AlignBottom);
    addTo(withMargins<QHBoxLayout>(this, {0, 8, 0, 0}, 8),
          {layOutControls(), {stackOf({m_notice, top, {views, 1}}), 1}});

    connect(m_sources, &QComboBox::activated, this,
            [this] { open(m_sources->currentData().toString().toStdString()); });
    for (QComboBox* box : {m_metric, m_cost, m_beam}) {
        connect(box, &QComboBox::activated, this, &GridPage::analyse);
    }
    connect(m_noise, &QDoubleSpinBox::valueChanged, this, &GridPage::analyse);
    connect(m_included, &QListWidget::itemChanged, this, &GridPage::analyse);
}

QWidget* GridPage::layOutControls()
{
    m_sources->addItem(tr("Our independent cells"), independentTableName);
    m_sources->addItem(tr("The paper's table"), paperTableName);
    m_sources->addItem(tr("The Swap tab's cells"), shippedTableName);
    m_sources->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_cost->addItem(tr("Parameters"), parametersKey);
    m_cost->addItem(tr("Time"), millisecondsKey);
    m_noise->setSingleStep(0.5);
    m_noise->setToolTip(tr("If each cell has one run: the deviation between runs to assume. Only what is beyond it is "
                           "called synergy or antagonism."));
    m_included->setFrameShape(QFrame::NoFrame);

    auto* opening = new QMenu(this);
    opening->addAction(tr("A CSV File…"), this, [this] { browse(false); });
    opening->addAction(tr("A Folder from cnm grid run…"), this, [this] { browse(true); });
    auto* exporting = new QMenu(this);
    for (const auto& [name, suffix] : {std::pair(tr("Charts as SVG"), "svg"), std::pair(tr("Charts as PDF"), "pdf"),
                                       std::pair(tr("Table as CSV"), "csv"), std::pair(tr("Table as LaTeX"), "tex")}) {
        exporting->addAction(name + "…", this,
                             [this, filter = name, ending = suffix] { askWhereToExport(filter, ending); });
    }
    auto* buttons = new QHBoxLayout;
    for (const auto& [name, menu] : {std::pair(tr("Open"), opening), std::pair(tr("Export"), exporting)}) {
        auto* button = new QPushButton(name);
        button->setMenu(menu);
        buttons->addWidget(button);
    }
    auto* form = new QFormLayout;
    form->addRow(tr("Score"), m_metric);
    form->addRow(tr("Beam"), m_beam);
    form->addRow(tr("Cost"), m_cost);
    form->addRow(tr("Noise"), m_noise);
    QLabel* hint = faintLabel(tr("Untick a row or a column to see what rests on it"));
    auto* card = new Card(tr("Table"));
    card->setFixedWidth(206);
    card->stack().setSpacing(8);
    return card->add({m_sources, buttons, form, hint, {m_included, 1}});
}

void GridPage::layOutCharts()
{
    const auto count = std::ranges::count(m_charts, false, &GridChartView::isEmpty);
    const int columns = width() < 1150 || count <= 4 ? 2 : 3;
    for (int index = 0; const GridChartView* chart : m_charts) {
        QWidget* card = chart->parentWidget();
        m_tiles->removeWidget(card);
        if (!chart->isEmpty()) {
            m_tiles->addWidget(card, index / columns, index % columns, 1,
                               index + 1 == count ? columns - (index % columns) : 1);
            ++index;
        }
        card->setHidden(chart->isEmpty());
    }
    for (int line = 0; line < std::ssize(m_charts); ++line) {
        m_tiles->setColumnStretch(line, line < columns ? 1 : 0);
        m_tiles->setRowStretch(line, int64_t{line} * columns < count ? 1 : 0);
    }
}

void GridPage::explain(size_t cell)
{
    if (const auto choice = modelChoiceOf(m_analysis.cells.at(cell))) {
        Q_EMIT workspace().cellRequested(*choice);
    }
}

void GridPage::showEvent(QShowEvent* /*event*/)
{
    if (m_source.table.empty()) {
        open(independentTableName);
    }
}

void GridPage::open(const Path& nameOrPath)
{
    try {
        m_source = openGrid(nameOrPath);
    } catch (const Error& error) {
        m_sources->setCurrentIndex(m_openSource);
        m_notice->showMessage(error.what());
        return;
    }
    const QString name = qText(nameOrPath);
    if (m_sources->findData(name) < 0) {
        m_sources->addItem(QFileInfo(name).fileName(), name);
    }
    m_openSource = m_sources->findData(name);
    m_sources->setCurrentIndex(m_openSource);
    m_label->setText(qText(m_source.label));
    offerChoices();
    analyse();
}

void GridPage::offerChoices()
{
    const GridTable& table = m_source.table;
    m_metric->clear();
    for (const GridMetric& metric : gridMetrics) {
        if (std::ranges::any_of(table, [&](const GridRow& row) { return row.numbers.contains(metric.key); })) {
            m_metric->addItem(metric.title, metric.key);
        }
    }
    std::set<int> beams;
    std::ranges::transform(table, std::inserter(beams, beams.end()), &GridRow::beam);
    m_beam->clear();
    for (const int beam : beams) {
        m_beam->addItem(beam > 0 ? QString::number(beam) : tr("not given"), beam);
    }
    m_beam->setCurrentIndex(m_beam->findData(usualBeamOf(table)));
    m_beam->setEnabled(beams.size() > 1);
    const QSignalBlocker quiet(m_included);
    m_included->clear();
    for (const auto field : {&GridRow::backbone, &GridRow::attention}) {
        for (const std::string& name : namesIn(table, field)) {
            auto* item = new QListWidgetItem((field == &GridRow::backbone ? titleOfBackbone : titleOfAttention)(name),
                                             m_included);
            item->setData(idRole, qText(name));
            item->setCheckState(Qt::Checked);
            item->setData(isBackboneRole, field == &GridRow::backbone);
            item->setFont(sizedFont(font(), 12, field == &GridRow::backbone ? QFont::Normal : QFont::DemiBold));
        }
    }
}

void GridPage::analyse()
{
    GridOptions question{.metric = m_metric->count() > 0 ? m_metric->currentData().toString().toStdString() : "cider",
                         .cost = m_cost->currentData().toString().toStdString(),
                         .beam = m_beam->currentData().toInt(),
                         .assumedNoise = m_noise->value()};
    for (int row = 0; row < m_included->count(); ++row) {
        if (const QListWidgetItem* item = m_included->item(row); item->checkState() != Qt::Checked) {
            (item->data(isBackboneRole).toBool() ? question.withoutBackbones : question.withoutAttentions)
                .insert(item->data(idRole).toString().toStdString());
        }
    }
    m_analysis = analyseGrid(m_source.table, question);
    m_titled = analyseWithTitles(m_source, question);
    m_noise->setEnabled(!m_analysis.hasRepeatedRuns());
    m_noise->setSpecialValueText(m_analysis.hasRepeatedRuns() ? tr("from the seeds") : tr("unknown"));
    if (m_analysis.obstacle.empty()) {
        m_notice->hide();
    } else {
        m_notice->showNote(tr("The scores cannot be split: %1.").arg(qText(m_analysis.obstacle)));
    }
    m_verdict->setText(qText(allVerdicts(m_titled)));
    std::vector<bool> isOurs;
    std::ranges::transform(m_analysis.cells, std::back_inserter(isOurs),
                           [](const GridCell& cell) { return modelChoiceOf(cell).has_value(); });
    for (GridChartView* chart : m_charts) {
        chart->setAnalysis(m_titled);
        chart->setClickable(
            m_titled.cells.size() == isOurs.size() ? isOurs : std::vector<bool>()); // Two names may have one title.
    }
    layOutCharts();
    fillTable();
}

void GridPage::fillTable()
{
    const auto rows = cellTable(m_titled);
    m_table->setRowCount(static_cast<int>(rows.size()) - 1);
    m_table->setColumnCount(static_cast<int>(rows.front().size()));
    for (int row = -1; const auto& cells : rows) {
        for (int column = 0; const std::string& text : cells) {
            auto* item = new QTableWidgetItem(qText(text));
            item->setTextAlignment(Qt::AlignVCenter | (column < 2 ? Qt::AlignLeft : Qt::AlignRight));
            if (row < 0) {
                m_table->setHorizontalHeaderItem(column++, item);
            } else {
                m_table->setItem(row, column++, item);
            }
        }
        ++row;
    }
}

void GridPage::browse(bool folder)
{
    const QString path = folder ? QFileDialog::getExistingDirectory(this, tr("Open a Grid's Folder"))
                                : QFileDialog::getOpenFileName(this, tr("Open a Table"), {},
                                                               tr("Tables (*.csv *.tsv *.txt);;All files (*)"));
    if (!path.isEmpty()) {
        open(path.toStdString());
    }
}

void GridPage::askWhereToExport(const QString& filter, const QString& suffix)
{
    if (const auto choice = askWhereToSave(this, tr("Export"), "grid." + suffix, {filter + " (*." + suffix + ")"})) {
        exportTo(choice->file);
    }
}

void GridPage::exportTo(const Path& file)
{
    try {
        exportGrid(file, suffixOf(file) == ".csv" ? m_analysis : m_titled, m_source.label);
        m_notice->showSuccess(tr("Saved %1").arg(qText(file)));
    } catch (const Error& error) {
        m_notice->showMessage(error.what());
    }
}

} // namespace cnm::inline studio_pages
