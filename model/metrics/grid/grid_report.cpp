#include "metrics/grid/grid_report.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "base/table.h"
#include "metrics/grid/grid_results.h"
#include "metrics/report_table.h"

namespace cnm::inline metrics {
namespace {

constexpr size_t nameColumns = 2;
constexpr double significantP = 0.05;

std::string inPercent(double share)
{
    return decimal(100 * share, 0) + "%";
}

Json cellToJson(const GridCell& cell, const GridAnalysis& analysis)
{
    Json json = {
        {"backbone", cell.backbone}, {"attention", cell.attention},          {"runs", cell.runs},
        {"score", cell.score},       {analysis.question.metric, cell.score}, {"interaction", cell.interaction}};
    if (cell.pairing != InteractionKind::NoiseUnknown) {
        json["pairing"] = interactionName(cell.pairing);
    }
    for (const auto& [key, value] :
         {std::pair(parametersKey, cell.parameters), std::pair(analysis.question.cost.c_str(), cell.cost),
          std::pair("score_change_percent", cell.scoreChange),
          std::pair("parameters_change_percent", cell.parametersChange), std::pair(bestEpochKey, cell.bestEpoch)}) {
        if (value) {
            json[key] = *value;
        }
    }
    for (const auto& [beam, score] : cell.byBeam) {
        if (beam > 0) {
            json["by_beam"][std::to_string(beam)] = score;
        }
    }
    return json;
}

} // namespace

GridSource openGrid(const std::string& nameOrPath)
{
    if (nameOrPath == paperTableName) {
        return {readGridTable(resourceFolder() / "paper" / "backbones-and-attention.csv"),
                "The paper's figures, not ours: Table 1 of Bartosiewicz and Iwanowski, on Karpathy's split of COCO."};
    }
    if (nameOrPath == shippedTableName) {
        return {readGridTable(resourceFolder() / "grid" / "cnm.csv"),
                "The cells of the Swap tab, on 500 COCO validation photos. The backbones share one captioner for each "
                "attention type, which hides most interaction."};
    }
    if (nameOrPath == independentTableName) {
        return {
            readGridTable(resourceFolder() / "grid" / "independent.csv"),
            "Our independent cells: small classical decoders, each trained from nothing on 8,000 COCO photos, and "
            "scored on 1,496 others. The Swap tab runs CNM through adapters instead, so it can rank them differently.",
            true};
    }
    std::error_code ignored;
    const bool isRun = std::filesystem::is_directory(nameOrPath, ignored);
    return {isRun ? readGridResults(nameOrPath) : readGridTable(nameOrPath),
            "From " + (std::filesystem::absolute(nameOrPath) / "").lexically_normal().parent_path().filename().string(),
            isRun};
}

GridAnalysis analyseSource(const GridSource& source, const GridOptions& question)
{
    GridAnalysis analysis = analyseGrid(source.table, question);
    if (source.testsPapersFinding) {
        if (const GridAnalysis papers = analyseGrid(openGrid(paperTableName).table, {question.metric});
            papers.obstacle.empty()) {
            analysis.papersShare = papers.share;
        }
    }
    return analysis;
}

std::string metricTitle(const std::string& key)
{
    const auto* metric = std::ranges::find(gridMetrics, key, &GridMetric::key);
    return metric != gridMetrics.end() ? metric->title : key;
}

std::string interactionName(InteractionKind pairing)
{
    constexpr std::array names{"", "within noise", "synergy", "antagonism"};
    return names.at(static_cast<size_t>(pairing));
}

std::string findingVerdict(const GridAnalysis& analysis)
{
    if (!analysis.papersShare || !analysis.interactionP) {
        return {};
    }
    const VarianceShares& share = analysis.share;
    const bool isLargest = share.interaction > std::max(share.backbone, share.attention);
    const bool isReal = *analysis.interactionP < significantP;
    return std::string(
               "Bartosiewicz and Iwanowski found that the pairing matters more than either of its parts. That ") +
           (isLargest && isReal ? "holds here" : "does not hold here") + ": interaction is " +
           inPercent(share.interaction) + " of the variance, and " + inPercent(analysis.papersShare->interaction) +
           " in their paper." + (isReal && !isLargest ? " The pairing does count here, but for less." : "");
}

std::string noiseVerdict(const GridAnalysis& analysis)
{
    if (!analysis.noise || !analysis.interactionP) {
        return "With one run in each cell, interaction cannot be told from noise; pure noise would give it " +
               inPercent(analysis.interactionShareOfPureNoise) + ".";
    }
    const double p = *analysis.interactionP;
    return std::string(analysis.hasRepeatedRuns() ? "Runs of one cell deviate by " : "If runs deviate by ") +
           decimal(*analysis.noise, analysis.places(2)) + (analysis.hasRepeatedRuns() ? ", and" : ",") +
           " the interaction is " + (p < significantP ? "beyond" : "within") + " that noise (p " +
           (p < 0.001 ? "< 0.001" : "= " + decimal(p, 3)) + ").";
}

std::string rankingVerdict(const GridAnalysis& analysis)
{
    if (analysis.rankings.size() < 2) {
        return {};
    }
    const BeamRanking worst = std::ranges::min(analysis.rankings, {}, &BeamRanking::keptPairs);
    if (worst.keptPairs == 1) {
        return "The ranking holds at every beam width.";
    }
    return "The ranking does not quite hold: at width " + std::to_string(worst.beam) + ", " +
           inPercent(1 - worst.keptPairs) + " of the pairs of cells change places. The best cell " +
           (std::ranges::all_of(analysis.rankings, &BeamRanking::keepsBest) ? "stays the same." : "changes too.");
}

std::string allVerdicts(const GridAnalysis& analysis)
{
    std::string text;
    for (const std::string& verdict :
         {findingVerdict(analysis), analysis.obstacle.empty() ? noiseVerdict(analysis) : "",
          rankingVerdict(analysis)}) {
        text += (text.empty() || verdict.empty() ? "" : " ") + verdict;
    }
    return text;
}

std::vector<std::vector<std::string>> cellTable(const GridAnalysis& analysis)
{
    const int places = analysis.places(2);
    const auto number = [](std::optional<double> value, int digits) { return value ? decimal(*value, digits) : ""; };
    std::vector<std::vector<std::string>> rows{{"Attention", "Backbone", metricTitle(analysis.question.metric),
                                                "Parameters M", "Score change %", "Size change %", "Interaction",
                                                "Pairing", "Best epoch"}};
    for (const std::string& attention : analysis.attentions) {
        for (const GridCell& cell : analysis.cells) {
            if (cell.attention == attention) {
                rows.push_back({attention, cell.backbone, decimal(cell.score, places), number(cell.parameters, 2),
                                number(cell.scoreChange, 2), number(cell.parametersChange, 2),
                                analysis.obstacle.empty() ? decimal(cell.interaction, places) : "",
                                interactionName(cell.pairing), number(cell.bestEpoch, 1)});
            }
        }
    }
    for (auto column = std::ssize(rows.front()) - 1; column > 0 && rows.size() > 1; --column) {
        if (std::all_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return row.begin()[column].empty(); })) {
            std::ranges::for_each(rows, [&](auto& row) { row.erase(row.begin() + column); });
        }
    }
    return rows;
}

Json analysisToJson(const GridAnalysis& analysis, const std::string& label)
{
    const VarianceShares& share = analysis.share;
    Json json = {
        {"source", label},
        {"metric", analysis.question.metric},
        {"mean", analysis.mean},
        {"share", {{"backbone", share.backbone}, {"attention", share.attention}, {"interaction", share.interaction}}},
        {"interaction_share_of_pure_noise", analysis.interactionShareOfPureNoise}};
    if (analysis.hasRepeatedRuns()) {
        json["share"]["noise"] = share.noise;
    }
    if (analysis.noise && analysis.interactionP) {
        json.update({{"noise", *analysis.noise}, {"interaction_p", *analysis.interactionP}});
    }
    for (size_t index = 0; const double effect : analysis.backboneEffects) {
        json["effects"]["backbone"][analysis.backbones[index++]] = effect;
    }
    for (size_t index = 0; const double effect : analysis.attentionEffects) {
        json["effects"]["attention"][analysis.attentions[index++]] = effect;
    }
    for (const auto& [key, cells] : {std::pair("cells", analysis.cells), std::pair("pareto", analysis.paretoFront())}) {
        json[key] = Json::array();
        for (const GridCell& cell : cells) {
            json[key].push_back(cellToJson(cell, analysis));
        }
    }
    for (const BeamRanking& ranking : analysis.rankings) {
        json["rankings"].push_back(
            {{"beam", ranking.beam}, {"kept_pairs", ranking.keptPairs}, {"keeps_best", ranking.keepsBest}});
    }
    return json;
}

std::string analysisToCsv(const GridAnalysis& analysis, const std::string& label)
{
    std::string text;
    for (const auto& row : cellTable(analysis)) {
        const std::string source = text.empty() ? "Source" : csvCell(label);
        for (size_t column = 0; column < row.size(); ++column) {
            text += (column < nameColumns ? csvCell(row[column]) : row[column]) + ",";
        }
        text += source + "\n";
    }
    return forSpreadsheet(text);
}

std::string analysisToLatex(const GridAnalysis& analysis, const std::string& label)
{
    return tableToLatex({label, nameColumns, cellTable(analysis)}, "tab:grid");
}

} // namespace cnm::inline metrics
