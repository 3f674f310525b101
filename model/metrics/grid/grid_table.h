#pragma once

#include "base/error.h"

#include <array>
#include <map>
#include <vector>

namespace cnm::inline metrics {

struct GridMetric {
    const char* key;
    const char* title;
};

/// The columns that can be analysed.
inline constexpr std::array gridMetrics{GridMetric{"cider", "CIDEr-D"}, GridMetric{"bleu1", "BLEU-1"},
                                        GridMetric{"bleu2", "BLEU-2"},  GridMetric{"bleu3", "BLEU-3"},
                                        GridMetric{"bleu4", "BLEU-4"},  GridMetric{"rouge_l", "ROUGE-L"}};

// The other columns of numbers.
inline constexpr const char* ciderLowKey = "cider_low";
inline constexpr const char* ciderHighKey = "cider_high";
inline constexpr const char* parametersKey = "parameters_m";
inline constexpr const char* millisecondsKey = "milliseconds";
inline constexpr const char* bestEpochKey = "best_epoch";

/// One trained model at one beam width.
struct GridRow {
    std::string backbone;
    std::string attention;
    std::string seed;
    int beam = 0; ///< 0 if the table does not say.
    std::map<std::string, double> numbers;

    bool operator==(const GridRow&) const = default;
};

using GridTable = std::vector<GridRow>;

/// A CSV file as spreadsheets save it, with at most 100 backbones and 100 attention types. Unknown columns are ignored.
GridTable readGridTable(const Path& file);

std::string gridTableToCsv(const GridTable& table);

/// In the order in which they first occur.
std::vector<std::string> namesIn(const GridTable& table, std::string GridRow::* field);

} // namespace cnm::inline metrics
