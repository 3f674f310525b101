#pragma once

#include "metrics/grid/grid_table.h"
#include "spec/model_choice.h"

#include <QString>

namespace cnm::inline studio_pages {

struct SwapCell {
    ModelChoice modelChoice; ///< The model's own backbone and attention type are empty, so one cell has one name.
    std::string backbone;
    std::string attention;
    AdapterFile adapter;
    QString obstacle; ///< Why it cannot run; empty if it can.
    bool isDownloaded = false;

    [[nodiscard]] bool isFitted() const { return obstacle.isEmpty() && adapter.kind != AdapterKind::Starter; }
};

/// What is on disk, and what we measured, for each cell of one model.
class CellCatalogue {
public:
    /// Each cell of a model that cannot be read has an obstacle.
    explicit CellCatalogue(const std::string& model);

    /// An empty name is the model's own. Throws Error if there is no such backbone or attention type.
    [[nodiscard]] const SwapCell& cellOf(const std::string& backbone, const std::string& attention) const;
    [[nodiscard]] const ModelChoice& choiceOf(const std::string& backbone, const std::string& attention) const
    {
        return cellOf(backbone, attention).modelChoice;
    }
    [[nodiscard]] const std::vector<SwapCell>& cells() const { return m_cells; }
    /// Such as "112.7 ±6.3", and a sentence that explains it.
    [[nodiscard]] std::pair<QString, QString> scoreOf(const SwapCell& cell, int beamWidth) const;

private:
    ModelHeader m_own;
    std::vector<SwapCell> m_cells;
    GridTable m_measured;
    GridTable m_ofStarter;
};

} // namespace cnm::inline studio_pages
