#pragma once

#include "widgets/painters/theme.h"

#include <QPainter>

namespace cnm::inline exports {

/// The votes on two systems.
struct Pie {
    QString one;
    QString other;
    int wins = 0;
    int ties = 0;
    int identical = 0; ///< Not among the ties.
    int losses = 0;
    bool hasClearLead = false;
    QColor oneColour;
    QColor otherColour;

    [[nodiscard]] int votes() const { return wins + ties + identical + losses; }
};

struct PieGroup {
    QString title;
    std::vector<Pie> pairs;
};

/// The paper's Figure 5: a pie for each pair of systems, with each criterion on rows of its own.
class PieSheet {
public:
    static constexpr int rowHeight = 212;

    PieSheet(const std::vector<PieGroup>& criteria, int width);

    [[nodiscard]] int rowCount() const { return static_cast<int>(m_rows.size()); }
    /// With its top left corner at the painter's origin.
    void paintRow(QPainter& painter, const Theme& theme, int row) const;

private:
    std::vector<PieGroup> m_rows;
    double m_cellWidth = 0;
};

} // namespace cnm::inline exports
