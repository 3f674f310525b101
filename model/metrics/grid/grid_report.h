#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"
#include "metrics/grid/grid_analysis.h"

/// An analysis in words and as files.
namespace cnm::inline metrics {

inline constexpr const char* paperTableName = "paper";
inline constexpr const char* shippedTableName = "shipped";
inline constexpr const char* independentTableName = "independent";

struct GridSource {
    GridTable table;
    std::string label; ///< Whose figures these are, and what to keep in mind. It goes wherever they do.
    bool testsPapersFinding =
        false; ///< Its cells were trained apart, so their interaction means what the paper's does.
};

/// One of the three names above, a CSV file, or a folder from cnm grid run.
GridSource openGrid(const std::string& nameOrPath);

/// With the paper's shares of the same metric, if the source tests its finding.
GridAnalysis analyseSource(const GridSource& source, const GridOptions& question);

std::string metricTitle(const std::string& key);

/// Empty where nothing can be said.
std::string interactionName(InteractionKind pairing);

/// On whether the paper's finding holds in this table; empty if the table cannot tell.
std::string findingVerdict(const GridAnalysis& analysis);

/// A sentence on whether the interaction is more than noise.
std::string noiseVerdict(const GridAnalysis& analysis);

/// A sentence on whether the ranking holds at other beam widths; empty if there is only one.
std::string rankingVerdict(const GridAnalysis& analysis);

/// Those of the three that apply.
std::string allVerdicts(const GridAnalysis& analysis);

/// A header and a row for each cell, by attention type as in the paper's Table 1. The first two columns are names.
std::vector<std::vector<std::string>> cellTable(const GridAnalysis& analysis);

Json analysisToJson(const GridAnalysis& analysis, const std::string& label);
std::string analysisToCsv(const GridAnalysis& analysis, const std::string& label);
std::string analysisToLatex(const GridAnalysis& analysis, const std::string& label);

} // namespace cnm::inline metrics
