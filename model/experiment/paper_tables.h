#pragma once

#include <string>
#include <vector>

namespace cnm::inline experiment {

/// One training run of the paper. It may fill rows of several tables.
struct PaperJob {
    std::string variant;
    int captionsPerImage = 0; ///< 0 for all.

    /// As the paper writes it: "Col/S+L", or "CNM#3&2" on two captions per image.
    [[nodiscard]] std::string name() const;
    bool operator==(const PaperJob&) const = default;
};

struct PaperRow {
    PaperJob job;
    std::vector<double> figures; ///< The paper's, times 100, one for each column.
};

struct PaperColumn {
    std::string title;
    std::string pointer; ///< Where our figure stands in the JSON of an evaluation.
};

struct PaperTable {
    std::string title;
    bool isBeforeSelfCritical = false;
    std::vector<PaperColumn> columns;
    std::vector<PaperRow> rows;
};

/// Tables 1 to 4, without the rows of other people's methods.
std::vector<PaperTable> paperTables();

/// Each run that the tables need, once, in the order of first use.
std::vector<PaperJob> paperJobs();

} // namespace cnm::inline experiment
