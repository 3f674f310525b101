#include "cli/commands/platform.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "base/table.h"
#include "cli/commands/score_table.h"
#include "spec/model_choice.h"
#include "train/evaluation/rival.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct EvaluateArguments {
    DataSource data;
    std::string features;
    std::string model;
    std::string attention;
    std::string adapter;
    std::string results;
    std::string traces;
    std::string jars;
    std::string subjects;
    std::string confidence;
    std::string against;
    std::string comparison;
    bool json = false;
    EvaluationJob job;
};

void printAgreement(const std::string& thing, const WeightAgreement& agreement)
{
    if (agreement.words() > 0) {
        scoreRow("The heaviest " + thing + " matters most")
            << 100 * agreement.hitRate() << "% of " << agreement.words()
            << " words (random: " << 100 * agreement.randomHitRate() << "%)\n";
        scoreRow("  Fall in probability without it")
            << 100 * agreement.drop() << " points (random: " << 100 * agreement.randomDrop() << ")\n";
    }
}

void printDeletion(const DeletionScores& deletion)
{
    if (deletion.words() == 0) {
        return;
    }
    const DeletionScores::Order own = deletion.byAttention();
    const DeletionScores::Order random = deletion.atRandom();
    for (const auto& [title, order] : {std::pair("Probability as regions go, brightest first", own),
                                       std::pair("  The same in a random order", random)}) {
        std::ostream& row = scoreRow(title);
        for (const char* separator = ""; const double probability : order.curve) {
            row << std::exchange(separator, ", ") << 100 * probability << '%';
        }
        row << '\n';
    }
    scoreRow("Comprehensiveness (more is better)")
        << 100 * own.comprehensiveness << " points (random: " << 100 * random.comprehensiveness << ")\n";
    scoreRow("Sufficiency (less is better)")
        << 100 * own.sufficiency << " points (random: " << 100 * random.sufficiency << ")\n";
}

void printTable(const Evaluation& scores)
{
    if (scores.report) {
        printReport(*scores.report);
        scoreRow("Document frequencies from") << scores.corpusImages << " images\n";
    }
    if (const size_t unscored = scores.captions.size() - (scores.report ? scores.report->images.size() : 0);
        unscored > 0) {
        scoreRow("Captioned without references") << unscored << " images\n";
    }
    scoreRow("Features") << scores.model.backbone << ", "
                         << (scores.precision.empty() ? "precision not recorded" : scores.precision) << '\n';
    printTally("Strongest module fits the part of speech", scores.explanation.moduleAgreement, "words");
    printTally("OBJECT attends most to the named object", scores.explanation.attendsToNamedObject, "words");
    printTally("The largest box is the named object", scores.explanation.largestBoxIsNamedObject, "words");
    printTally("The strongest link joins the named objects", scores.explanation.linkJoinsNamedObjects, "words");
    for (const auto& [title, tally] :
         {std::pair("Names the photo's subject", scores.namesSubject.value_or(Tally())),
          std::pair("Copies a name on offer", scores.explanation.copiesAName),
          std::pair("Begins with the described object", scores.explanation.beginsWithDescribed)}) {
        if (tally.total > 0) {
            printTally(title, tally, "captions");
        }
    }
    for (const auto& [title, tally] :
         {std::pair("The brightest region adds most to the word", scores.explanation.brightestHasLargestTerm),
          std::pair("False nouns that are called assumed", scores.assumedNouns.ofFalse),
          std::pair("True nouns that are called assumed", scores.assumedNouns.ofTrue),
          std::pair("False colours that are called assumed", scores.assumedColours.ofFalse),
          std::pair("True colours that are called assumed", scores.assumedColours.ofTrue)}) {
        if (tally.total > 0) {
            printTally(title, tally, "words");
        }
    }
    if (scores.confidenceAuc) {
        scoreRow("Confidence ranks a right caption higher")
            << 100 * *scores.confidenceAuc << "% of pairs (random: 50%)\n";
    }
    if (scores.explanation.followsLayout.total > 0) {
        printTally("Part of speech follows the layout", scores.explanation.followsLayout, "words");
    }
    printAgreement("region", scores.explanation.faithfulness.regions);
    printAgreement("box", scores.explanation.faithfulness.boxes);
    printAgreement("region of a thing", scores.explanation.faithfulness.things);
    printAgreement("module", scores.explanation.faithfulness.modules);
    printDeletion(scores.explanation.deletion);
}

void printWithVerdict(const Evaluation& scores, const std::optional<ModelComparison>& comparison)
{
    printTable(scores);
    if (comparison && scores.report) {
        printDifferences(comparison->differences, *scores.report, comparison->rival);
        std::cout << '\n' << comparison->headline() << ". " << comparison->explanation() << '\n';
    }
}

void printJson(const Evaluation& scores, const std::optional<ModelComparison>& comparison)
{
    Json json = evaluationToJson(scores);
    if (comparison) {
        const Json whole = comparisonToJson(*comparison);
        json["against"] = whole.at("scores");
        json["verdict"] = whole.at("verdict");
    }
    std::cout << toText(json) << '\n';
}

ExitStatus run(EvaluateArguments arguments, const Monitor& monitor)
{
    arguments.job.model = findModelFiles({.model = arguments.model, .attention = arguments.attention}).model;
    arguments.job.adapter = adapterNamed(arguments.adapter, readModelHeader(arguments.job.model).backbone);
    arguments.job.photos = photoAccess(monitor);
    arguments.job.data = arguments.data;
    arguments.job.features = arguments.features;
    arguments.job.tagger = shippedTagger();
    arguments.job.jars = arguments.jars;
    arguments.job.subjects = arguments.subjects;
    arguments.job.traces = arguments.traces;
    const auto results = outputIfNamed(arguments.results, "results", arguments.job.overwrites);
    const auto confidence = outputIfNamed(arguments.confidence, "confidence", arguments.job.overwrites);
    arguments.job.fitsConfidence = confidence.has_value();
    const auto saved = outputIfNamed(arguments.comparison, "comparison", arguments.job.overwrites);
    const Path rival = arguments.against.empty() ? Path() : findModel(arguments.against);
    const Evaluation scores = evaluate(arguments.job, monitor);
    if (confidence) {
        confidence->write(scores.confidenceWeights);
    }
    const auto comparison =
        rival.empty() ? std::nullopt : std::optional(compareWithRival(scores, arguments.job, rival, monitor));
    if (comparison && saved) {
        saved->write(toText(comparisonToJson(*comparison), 2) + "\n");
    }
    (arguments.json ? printJson : printWithVerdict)(scores, comparison);
    if (results) {
        results->save([&](const Path& file) { writeResults(file, scores.captions); });
    }
    return Done;
}

} // namespace

Command evaluateCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<EvaluateArguments>();
    CLI::App& parser =
        *program.add_subcommand("evaluate", "Score a model's captions and explanations on cached features");
    addDataOption(parser, arguments->data);
    addFeaturesOption(parser, arguments->features);
    addSplitOption(parser, arguments->job.split);
    addModelOptions(parser, arguments->model, arguments->job.beamWidth);
    addAttentionOption(parser, arguments->attention, "Take the model's sibling with this attention type");
    addAdapterOption(parser, arguments->adapter);
    CLI::Option* against =
        parser.add_option("--against", arguments->against, "Another model, for a paired test on the same photos");
    parser
        .add_option("--comparison", arguments->comparison,
                    "Also save that test as JSON, with both captions of each photo")
        ->needs(against);
    parser.add_flag("--zero-features", arguments->job.zeroFeatures,
                    "Withhold the backbone's features, to see what they add");
    parser.add_flag("--faithfulness", arguments->job.measuresAblation,
                    "Also hide each region and mute each module, and see if the weights foretold the effect");
    parser.add_flag("--borrow-layouts", arguments->job.borrowsLayouts,
                    "Make each photo follow the layout of another photo's reference");
    parser.add_flag("--describe-objects", arguments->job.describesObjects,
                    "Make each caption describe one detected object, and see if it begins with it");
    parser.add_flag("--false-words", arguments->job.plantsFalseWords,
                    "Also put false nouns and colours into the references, and see if they are called assumed");
    parser.add_option("--subjects", arguments->subjects,
                      "JSON that gives each photo's file name the words that count as naming its subject");
    parser.add_option(
        "--fit-confidence", arguments->confidence,
        "Also fit the weights of a caption's confidence; the shipped ones are resources/names/confidence.json");
    parser.add_option("--results", arguments->results, "Also save the captions, in the COCO server's format");
    parser.add_option("--traces", arguments->traces, "Also save each trace in this folder, to open in the window");
    addOverwriteOption(parser, arguments->job.overwrites);
    addJarsOption(parser, arguments->jars);
    parser.add_flag("--json", arguments->json, "Print JSON, on coco-caption's raw scale instead of times 100");
    addDeviceOption(parser, arguments->job.compute);
    addEditOptions(parser, arguments->job.edits);
    parser.footer("Examples:\n  cnm evaluate coco --features features --split dev --model my-model --against cnm\n"
                  "  cnm evaluate coco --features features --split test --results results.json");
    return {.parser = &parser,
            .run = [arguments](const Monitor& monitor) { return run(*arguments, monitor); },
            .isWatched = true};
}

} // namespace cnm::cli
