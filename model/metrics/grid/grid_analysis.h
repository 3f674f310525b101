#pragma once

#include "metrics/grid/grid_table.h"

#include <optional>
#include <set>

/// Score = mean + backbone + attention + interaction, after Bartosiewicz and Iwanowski.
namespace cnm::inline metrics {

struct GridOptions {
    std::string metric = "cider";
    std::string cost = parametersKey; ///< For the Pareto front.
    int beam = 0;                     ///< 0 for usualBeamOf().
    std::set<std::string> withoutBackbones;
    std::set<std::string> withoutAttentions;
    double assumedNoise = 0; ///< The deviation between runs, for a table with one run in each cell; 0 if unknown.
};

enum class InteractionKind : uint8_t { NoiseUnknown, WithinNoise, Synergy, Antagonism };

struct GridCell {
    std::string backbone;
    std::string attention;
    size_t runs = 0;
    double score = 0; ///< The mean of its runs, like the other numbers.
    std::optional<double> parameters;
    std::optional<double> cost;
    std::optional<double> bestEpoch;
    std::map<int, double> byBeam;
    /// In percent, against the first row of the table that has this attention type.
    std::optional<double> scoreChange;
    std::optional<double> parametersChange;
    double interaction = 0;
    InteractionKind pairing = InteractionKind::NoiseUnknown;
    bool isParetoOptimal = false;

    [[nodiscard]] std::string name() const { return backbone + " + " + attention; }
};

/// Fractions of the total sum of squares.
struct VarianceShares {
    double backbone = 0;
    double attention = 0;
    double interaction = 0;
    double noise = 0; ///< Between the runs of one cell.
};

struct BeamRanking {
    int beam = 0;
    double keptPairs = 1; ///< The share of pairs of cells that are in the same order as at the analysed width.
    bool keepsBest = true;
};

struct GridAnalysis {
    GridOptions question; ///< With the beam width that was used.
    std::vector<std::string> backbones;
    std::vector<std::string> attentions;
    std::vector<GridCell> cells; ///< Backbone by backbone.
    std::vector<BeamRanking> rankings;

    /// Why there is no decomposition, such as a missing cell. If it is not empty, what follows is.
    std::string obstacle;
    double mean = 0;
    std::vector<double> backboneEffects;
    std::vector<double> attentionEffects;
    VarianceShares share;
    double interactionShareOfPureNoise = 0;
    std::optional<double> noise;        ///< The deviation between the runs of one cell, measured or assumed.
    std::optional<double> interactionP; ///< The F test of there being no interaction.
    std::optional<VarianceShares>
        papersShare; ///< To stand beside these, for cells that were trained apart as its were.

    /// Cheapest first.
    [[nodiscard]] std::vector<GridCell> paretoFront() const;
    [[nodiscard]] bool hasRepeatedRuns() const;

    /// The decimal places for a score, where one in the hundreds, as papers print them, would get `usual`.
    [[nodiscard]] int places(int usual) const;
};

/// 5, or the width of the first row if the table lacks that.
int usualBeamOf(const GridTable& table);

GridAnalysis analyseGrid(const GridTable& table, const GridOptions& question);

} // namespace cnm::inline metrics
