#pragma once

#include "study/report/report.h"
#include "widgets/theme.h"

#include <QPainter>

namespace cnm {

/// The paper's Figure 5: a pie for each pair of systems, with each criterion on rows of its own.
class PieSheet {
public:
    static constexpr int rowHeight = 212;

    PieSheet(const StudyReport& report, int width);

    [[nodiscard]] int rowCount() const { return static_cast<int>(m_rows.size()); }
    /// With its top left corner at the painter's origin.
    void paintRow(QPainter& painter, const Theme& theme, int row) const;

private:
    struct Row {
        QString title;
        std::vector<PairResult> pairs;
    };

    std::vector<Row> m_rows;
    double m_cellWidth = 0;
};

} // namespace cnm
