#include "cli/commands/score_table.h"

#include <iomanip>
#include <iostream>

namespace cnm::cli {

std::ostream& scoreRow(const std::string& title)
{
    return std::cout << std::fixed << std::setprecision(1) << std::left << std::setw(45) << title;
}

void printTally(const std::string& title, const Tally& tally, const char* unit)
{
    if (const auto rate = tally.rate()) {
        scoreRow(title) << 100 * *rate << "% of " << tally.total << ' ' << unit << '\n';
    } else {
        scoreRow(title) << "no such " << unit << '\n';
    }
}

void printReport(const CaptionReport& report)
{
    scoreRow("Images") << report.images.size() << '\n';
    for (size_t metric = 0; metric < captionMetrics.size(); ++metric) {
        std::ostream& row = scoreRow(captionMetrics.at(metric).title);
        if (const auto& score = report.scores.at(metric); !score) {
            row << "undefined: " << whyNoCider << '\n';
        } else if (const auto& interval = report.intervals.at(metric)) {
            row << 100 * *score << " (95% interval " << 100 * interval->low << " to " << 100 * interval->high << ")\n";
        } else {
            row << 100 * *score << '\n';
        }
    }
    if (!report.intervals.front()) {
        scoreRow("95% intervals") << "none: " << whyNoIntervals << '\n';
    }
    for (const auto& [title, score] : {std::pair("METEOR", report.meteor), std::pair("SPICE", report.spice)}) {
        if (score.value) {
            scoreRow(title) << 100 * *score.value << '\n';
        } else {
            scoreRow(title) << "not run: " << score.whyNot << '\n';
        }
    }
    if (const auto& subset = report.withoutPerson) {
        std::ostream& row = scoreRow("CIDEr-D without a person") << 100 * subset->value << " (";
        if (subset->standardError) {
            row << "standard error " << 100 * *subset->standardError << ", ";
        }
        row << subset->images << " images)\n";
    }
    scoreRow("Words in a caption") << report.meanWords << '\n';
    scoreRow("Different words") << report.differentWords << '\n';
    if (report.tagged) {
        for (size_t part = 0; part < recalledParts.size(); ++part) {
            printTally(std::string("Recall of ") + recalledParts.at(part).name, report.tagged->recalls.at(part),
                       "words");
        }
        printTally("Ends on a function word", report.tagged->endsOnFunctionWord, "captions");
        printTally("Nouns that no reference has", report.tagged->unsupportedNouns, "nouns");
        printTally("Has a colour", report.tagged->withColour, "captions");
        printTally("Colours that a reference has too", report.tagged->supportedColours, "colours");
        printTally("Genders that a reference gives too", report.tagged->supportedGenders, "words");
    }
    if (report.hallucination) {
        printTally("Invented objects (CHAIRi)", report.hallucination->mentions, "mentions");
        printTally("Has an invented object (CHAIRs)", report.hallucination->captions, "captions");
    }
}

void printDifferences(const ByMetric<Difference>& differences, const CaptionReport& report, const std::string& rival)
{
    std::cout << "\nMinus " << rival << ", on the same images\n";
    for (size_t metric = 0; metric < captionMetrics.size(); ++metric) {
        std::ostream& row = scoreRow(captionMetrics.at(metric).title);
        if (!report.scores.at(metric)) {
            row << "undefined\n";
            continue;
        }
        const auto& [value, interval, p] = differences.at(metric);
        row << std::showpos << 100 * value << " (";
        if (interval) {
            row << "95% interval " << 100 * interval->low << " to " << 100 * interval->high << ", ";
        }
        row << std::noshowpos << std::setprecision(3) << "p = " << p << ")\n";
    }
}

} // namespace cnm::cli
