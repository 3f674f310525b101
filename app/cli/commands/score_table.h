#pragma once

#include "metrics/captions/caption_report.h"

#include <ostream>

/// Scores for people to read, on standard output and times 100.
namespace cnm::cli {

/// Starts a row with its title, and sets one decimal.
std::ostream& scoreRow(const std::string& title);

void printTally(const std::string& title, const Tally& tally, const char* unit);

void printReport(const CaptionReport& report);

void printDifferences(const ByMetric<Difference>& differences, const CaptionReport& report, const std::string& rival);

} // namespace cnm::cli
