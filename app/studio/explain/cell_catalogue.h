#pragma once

#include "metrics/grid/grid_table.h"
#include "run/cells.h"
#include "widgets/cell_matrix.h"

namespace cnm {

/// What is on disk, and what we measured, for each cell of one model. Cells are numbered row by row.
class CellCatalogue {
public:
    /// A model that cannot be read has no possible cell.
    explicit CellCatalogue(const std::string& model);

    static QStringList rowTitles();
    static QStringList columnTitles();

    [[nodiscard]] int size() const { return static_cast<int>(m_entries.size()); }
    /// The model's own backbone and attention type are left empty, so that one cell has one name.
    [[nodiscard]] const Cell& cell(int index) const { return at(index).cell; }
    /// -1 if it is not there.
    [[nodiscard]] int indexOf(const Cell& cell) const;
    [[nodiscard]] bool isReady(int index) const { return at(index).obstacle.isEmpty() && at(index).isDownloaded; }
    [[nodiscard]] const AdapterFile& adapter(int index) const { return at(index).adapter; }
    [[nodiscard]] CellFace face(int index, int beamWidth) const;

private:
    struct Entry {
        Cell cell;
        std::string backbone;
        std::string attention;
        AdapterFile adapter;
        QString obstacle;
        bool isDownloaded = false;
        uintmax_t bytes = 0;
    };

    [[nodiscard]] const Entry& at(int index) const { return m_entries.at(static_cast<size_t>(index)); }

    std::vector<Entry> m_entries;
    GridTable m_measured;
    GridTable m_ofStarter;
};

} // namespace cnm
