#include "metrics/grid/grid_analysis.h"

#include "stats/distributions.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace cnm::inline metrics {
namespace {

constexpr int usualBeam = 5;
constexpr double significance = 0.05;
constexpr double degreesOfAssumedNoise = 1e6;
constexpr size_t listedMissingCells = 6;
/// Rounding alone leaves this much of an effect that is really 0.
constexpr double negligible = 1e-9;

using Rows = std::vector<const GridRow*>;

std::optional<double> meanOf(const Rows& rows, const std::string& key)
{
    double sum = 0;
    double count = 0;
    for (const GridRow* row : rows) {
        if (const auto found = row->numbers.find(key); found != row->numbers.end()) {
            sum += found->second;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

/// Fills in the cells, and returns the sum of squares within them.
double gatherCells(const GridTable& table, GridAnalysis& analysis)
{
    const GridOptions& question = analysis.question;
    std::map<std::pair<std::string, std::string>, std::map<int, Rows>> byCell;
    for (const GridRow& row : table) {
        if (row.numbers.contains(question.metric)) {
            byCell[{row.backbone, row.attention}][row.beam].push_back(&row);
        }
    }
    double within = 0;
    size_t missing = 0;
    for (const std::string& backbone : analysis.backbones) {
        for (const std::string& attention : analysis.attentions) {
            auto& byBeam = byCell[{backbone, attention}];
            GridCell cell{backbone, attention};
            if (!byBeam.contains(question.beam)) {
                if (++missing <= listedMissingCells) {
                    analysis.obstacle +=
                        (missing == 1 ? "there is no " + question.metric + " for " : ", ") + cell.name();
                }
                continue;
            }
            const Rows& runs = byBeam[question.beam];
            for (const auto& [beam, rows] : byBeam) {
                cell.byBeam[beam] = meanOf(rows, question.metric).value_or(0);
            }
            cell.runs = runs.size();
            cell.score = cell.byBeam[question.beam];
            cell.parameters = meanOf(runs, parametersKey);
            cell.cost = meanOf(runs, question.cost);
            cell.bestEpoch = meanOf(runs, bestEpochKey);
            for (const GridRow* run : runs) {
                within += std::pow(run->numbers.at(question.metric) - cell.score, 2);
            }
            analysis.cells.push_back(std::move(cell));
        }
    }
    if (missing > listedMissingCells) {
        analysis.obstacle += " and " + std::to_string(missing - listedMissingCells) + " more";
    }
    return within;
}

void compareCells(const GridTable& table, std::vector<GridCell>& cells)
{
    const auto change = [](std::optional<double> value, std::optional<double> from) {
        return value && from && *from != 0 ? std::optional(100 * ((*value / *from) - 1)) : std::nullopt;
    };
    std::map<std::string, std::string> references;
    for (const GridRow& row : table) {
        references.try_emplace(row.attention, row.backbone);
    }
    for (GridCell& cell : cells) {
        const auto reference = std::ranges::find_if(cells, [&](const GridCell& other) {
            return other.attention == cell.attention && other.backbone == references[cell.attention];
        });
        if (reference != cells.end()) {
            cell.scoreChange = change(cell.score, reference->score);
            cell.parametersChange = change(cell.parameters, reference->parameters);
        }
        cell.isParetoOptimal = cell.cost && std::ranges::none_of(cells, [&](const GridCell& other) {
                                   return other.cost && other.cost <= cell.cost && other.score >= cell.score &&
                                          (other.cost < cell.cost || other.score > cell.score);
                               });
    }
}

std::vector<BeamRanking> rankingsOf(const std::vector<GridCell>& cells)
{
    std::vector<BeamRanking> rankings;
    if (cells.size() < 2 || cells.front().byBeam.size() < 2) {
        return rankings;
    }
    for (const auto& entry : cells.front().byBeam) {
        const int beam = entry.first;
        if (beam == 0 ||
            !std::ranges::all_of(cells, [&](const GridCell& cell) { return cell.byBeam.contains(beam); })) {
            continue;
        }
        const auto there = [beam](const GridCell& cell) { return cell.byBeam.at(beam); };
        double pairs = 0;
        double kept = 0;
        for (auto one = cells.begin(); one != cells.end(); ++one) {
            for (auto other = cells.begin(); other != one; ++other) {
                ++pairs;
                kept += (one->score - other->score) * (there(*one) - there(*other)) >= 0 ? 1 : 0;
            }
        }
        rankings.push_back(
            {beam, kept / pairs,
             std::ranges::max_element(cells, {}, there) == std::ranges::max_element(cells, {}, &GridCell::score)});
    }
    return rankings;
}

/// Holds each cell's interaction against its standard error, with Bonferroni's correction for the number of tests.
void judgePairings(GridAnalysis& analysis, double varianceOfMean, double noiseDegrees)
{
    const auto cells = static_cast<double>(analysis.cells.size());
    const auto degrees = static_cast<double>((analysis.backbones.size() - 1) * (analysis.attentions.size() - 1));
    const auto chanceOf = [&](double squares, double ownDegrees) {
        return fTestPValue(squares / ownDegrees / std::max(varianceOfMean, negligible), ownDegrees, noiseDegrees);
    };
    double squares = 0;
    for (GridCell& cell : analysis.cells) {
        const double square = cell.interaction * cell.interaction;
        squares += square;
        cell.pairing = cell.interaction > 0 ? InteractionKind::Synergy : InteractionKind::Antagonism;
        if (chanceOf(square * cells / degrees, 1) >= significance / cells) {
            cell.pairing = InteractionKind::WithinNoise;
        }
    }
    analysis.interactionP = chanceOf(squares, degrees);
}

/// The analysis of unweighted means, which is the usual one when all cells have equally many runs.
void decompose(GridAnalysis& analysis, double within)
{
    const size_t columns = analysis.attentions.size();
    const auto cells = static_cast<double>(analysis.cells.size());
    double inverseRuns = 0;
    double noiseDegrees = 0;
    for (const GridCell& cell : analysis.cells) {
        analysis.mean += cell.score / cells;
        inverseRuns += 1 / static_cast<double>(cell.runs);
        noiseDegrees += static_cast<double>(cell.runs - 1);
    }
    const double runs = cells / inverseRuns;
    analysis.backboneEffects.resize(analysis.backbones.size());
    analysis.attentionEffects.resize(columns);
    for (size_t index = 0; const GridCell& cell : analysis.cells) {
        analysis.backboneEffects[index / columns] += (cell.score - analysis.mean) / static_cast<double>(columns);
        analysis.attentionEffects[index++ % columns] +=
            (cell.score - analysis.mean) / static_cast<double>(analysis.backbones.size());
    }
    VarianceShares& share = analysis.share;
    share.noise = within;
    for (size_t index = 0; GridCell& cell : analysis.cells) {
        const double ofBackbone = analysis.backboneEffects[index / columns];
        const double ofAttention = analysis.attentionEffects[index++ % columns];
        cell.interaction = cell.score - analysis.mean - ofBackbone - ofAttention;
        share.backbone += runs * ofBackbone * ofBackbone;
        share.attention += runs * ofAttention * ofAttention;
        share.interaction += runs * cell.interaction * cell.interaction;
    }
    const double total = share.backbone + share.attention + share.interaction + share.noise;
    for (double* part : {&share.backbone, &share.attention, &share.interaction, &share.noise}) {
        *part /= total;
    }
    analysis.interactionShareOfPureNoise =
        static_cast<double>((analysis.backbones.size() - 1) * (columns - 1)) / (cells - 1 + noiseDegrees);

    const double noise = noiseDegrees > 0 ? std::sqrt(within / noiseDegrees) : analysis.question.assumedNoise;
    if (noiseDegrees > 0 || noise > 0) {
        analysis.noise = noise;
        judgePairings(analysis, noise * noise / runs, noiseDegrees > 0 ? noiseDegrees : degreesOfAssumedNoise);
    }
}

} // namespace

std::vector<GridCell> GridAnalysis::paretoFront() const
{
    std::vector<GridCell> front;
    std::ranges::copy_if(cells, std::back_inserter(front), &GridCell::isParetoOptimal);
    std::ranges::stable_sort(front, {}, &GridCell::cost);
    return front;
}

int GridAnalysis::places(int usual) const
{
    double largest = 0;
    for (const GridCell& cell : cells) {
        largest = std::max(largest, std::abs(cell.score));
    }
    return largest > 1e-8 && largest < 10 ? usual + (2 * static_cast<int>(std::ceil(std::log10(10 / largest) / 2)))
                                          : usual;
}

bool GridAnalysis::hasRepeatedRuns() const
{
    return std::ranges::any_of(cells, [](const GridCell& cell) { return cell.runs > 1; });
}

int usualBeamOf(const GridTable& table)
{
    return table.empty() || std::ranges::count(table, usualBeam, &GridRow::beam) > 0 ? usualBeam : table.front().beam;
}

GridAnalysis analyseGrid(const GridTable& table, const GridOptions& question)
{
    GridTable kept = table;
    std::erase_if(kept, [&](const GridRow& row) {
        return question.withoutBackbones.contains(row.backbone) || question.withoutAttentions.contains(row.attention);
    });
    GridAnalysis analysis{question, namesIn(kept, &GridRow::backbone), namesIn(kept, &GridRow::attention)};
    analysis.question.beam = question.beam > 0 ? question.beam : usualBeamOf(kept);
    const double within = gatherCells(kept, analysis);
    compareCells(kept, analysis.cells);
    analysis.rankings = rankingsOf(analysis.cells);
    if (analysis.backbones.size() < 2 || analysis.attentions.size() < 2) {
        analysis.obstacle = "an interaction takes at least two backbones and two attention types";
    }
    const auto differs = [&](const GridCell& cell) {
        return std::abs(cell.score - analysis.cells[0].score) > negligible;
    };
    if (analysis.obstacle.empty() && within < negligible * negligible &&
        std::ranges::none_of(analysis.cells, differs)) {
        analysis.obstacle = "all scores are the same, so there is no variance to share out";
    }
    if (analysis.obstacle.empty()) {
        decompose(analysis, within);
    }
    return analysis;
}

} // namespace cnm::inline metrics
