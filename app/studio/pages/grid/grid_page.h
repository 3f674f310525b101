#pragma once

#include "metrics/grid/grid_report.h"
#include "studio/common/page.h"
#include "widgets/charts/grid_charts.h"
#include "widgets/controls/notice_bar.h"

class QGridLayout;
class QTableWidget;

namespace cnm::inline studio_pages {

/// How much of a table's scores is the backbone, how much the attention type, and how much their pairing.
class GridPage : public Page {
    Q_OBJECT

public:
    explicit GridPage(Workspace& workspace);

    /// Anything that openGrid() takes. After a failure, which it shows, the table before is still there.
    void open(const Path& nameOrPath) override;
    void exportTo(const Path& file);

    [[nodiscard]] const GridAnalysis& analysis() const { return m_analysis; }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { layOutCharts(); }
    void showEvent(QShowEvent* event) override;

private:
    QWidget* layOutControls();
    void offerChoices();
    void analyse();
    void layOutCharts();
    void explain(size_t cell);
    void fillTable();
    void browse(bool folder);
    void askWhereToExport(const QString& filter, const QString& suffix);

    GridSource m_source;
    GridAnalysis m_analysis;
    GridAnalysis m_titled; ///< The same for people to read, with titles in place of ids.
    QComboBox* m_sources;
    QComboBox* m_metric;
    QComboBox* m_cost;
    QComboBox* m_beam;
    QDoubleSpinBox* m_noise;
    QListWidget* m_included;
    NoticeBar* m_notice;
    QLabel* m_label;
    QLabel* m_verdict;
    QTableWidget* m_table;
    QGridLayout* m_tiles = nullptr;
    std::vector<GridChartView*> m_charts;
    int m_openSource = 0;
};

} // namespace cnm::inline studio_pages
