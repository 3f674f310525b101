#include "cli/commands.h"

#include "base/files.h"
#include "base/json.h"
#include "base/resources.h"
#include "train/evaluation.h"

#include <iomanip>
#include <iostream>

namespace cnm::cli {
namespace {

struct Arguments {
    std::string data;
    std::string features;
    std::string model;
    std::string results;
    bool json = false;
    EvaluationJob job;
};

void printJson(const Evaluation& scores)
{
    const auto tally = [](const Tally& of) {
        const auto rate = of.rate();
        return Json{{"rate", rate ? Json(*rate) : Json()}, {"words", of.total}};
    };
    std::cout << toText({{"images", scores.captions.size()},
                         {"cider_d", scores.ciderD},
                         {"cider_d_standard_error", scores.ciderDError},
                         {"document_frequency_images", scores.corpusImages},
                         {"mean_words", scores.meanWords},
                         {"module_agreement", tally(scores.explanation.moduleAgreement)},
                         {"attends_to_named_object", tally(scores.explanation.attendsToNamedObject)},
                         {"largest_box_is_named_object", tally(scores.explanation.largestBoxIsNamedObject)}})
              << '\n';
}

void printTable(const Evaluation& scores)
{
    const auto row = [](const char* name) -> std::ostream& { return std::cout << std::left << std::setw(42) << name; };
    const auto tally = [&](const char* name, const Tally& of) {
        if (const auto rate = of.rate()) {
            row(name) << 100 * *rate << "% of " << of.total << " words\n";
        } else {
            row(name) << "no such words\n";
        }
    };
    std::cout << std::fixed << std::setprecision(1);
    row("Photos") << scores.captions.size() << '\n';
    row("CIDEr-D x 100") << 100 * scores.ciderD << " (standard error " << 100 * scores.ciderDError
                         << ", document frequencies from " << scores.corpusImages << " images)\n";
    row("Words in a caption") << scores.meanWords << '\n';
    tally("Strongest module fits the part of speech", scores.explanation.moduleAgreement);
    tally("OBJECT attends most to the named object", scores.explanation.attendsToNamedObject);
    tally("The largest box is the named object", scores.explanation.largestBoxIsNamedObject);
}

ExitStatus run(Arguments arguments, const Monitor& monitor)
{
    arguments.job.model = findModel(arguments.model);
    arguments.job.data = arguments.data;
    arguments.job.features = arguments.features;
    arguments.job.tagger = shippedTagger();
    const Evaluation scores = evaluate(arguments.job, monitor);
    (arguments.json ? printJson : printTable)(scores);
    if (!arguments.results.empty()) {
        Json results = Json::array();
        for (const auto& [id, caption] : scores.captions) {
            results.push_back({{"image_id", id}, {"caption", caption}});
        }
        writeFileAtomically(arguments.results, toText(results) + "\n");
    }
    return Done;
}

} // namespace

Command evaluateCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser =
        *program.add_subcommand("evaluate", "Score a model's captions and explanations on cached features");
    addDataOption(parser, arguments->data);
    parser.add_option("--features", arguments->features, "The cache from cnm features")->required();
    addSplitOption(parser, arguments->job.split);
    addModelOptions(parser, arguments->model, arguments->job.beamWidth);
    parser.add_option("--results", arguments->results, "Also save the captions, as COCO results JSON");
    parser.add_flag("--json", arguments->json, "Print JSON, with CIDEr-D on its raw scale");
    addDeviceOption(parser, arguments->job.compute);
    addEditOptions(parser, arguments->job.edits);
    parser.footer("Example:\n  cnm evaluate coco --features features --split dev --model my-model");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }};
}

} // namespace cnm::cli
