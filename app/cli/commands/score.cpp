#include "cli/commands/commands.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "cli/commands/score_table.h"
#include "data/coco.h"
#include "metrics/captions/model_comparison.h"
#include "metrics/captions/results_file.h"

#include <iostream>
#include <unordered_map>

namespace cnm::cli {
namespace {

struct ScoreArguments {
    std::string results;
    std::string references;
    std::string against;
    std::string instances;
    std::string jars;
    bool recalls = false;
    bool allReferences = false;
    bool json = false;
};

std::vector<ObjectClasses> annotatedClasses(const Path& file, const std::vector<std::string>& ids)
{
    std::unordered_map<std::string, ObjectClasses> classesById;
    for (const auto& [id, image] : readInstances(file)) {
        classesById[std::to_string(id)] = classesOf(image.objects);
    }
    std::vector<ObjectClasses> classes;
    for (const std::string& id : ids) {
        if (!classesById.contains(id)) {
            throw FileError(file, "it has no image with id " + id);
        }
        classes.push_back(classesById[id]);
    }
    return classes;
}

/// The other system's scores, in the order of `ids`.
std::vector<ScoreSums> rivalScores(const ScoreArguments& arguments, const std::vector<std::string>& ids,
                                   const CiderD& cider)
{
    const MatchedResults rival = matchResults(arguments.against, arguments.references);
    std::unordered_map<std::string, ScoreSums> byId;
    for (const ScoreSums& image : scoreImages(rival.captions, cider)) {
        byId.emplace(rival.ids[byId.size()], image);
    }
    std::vector<ScoreSums> scores;
    for (const std::string& id : ids) {
        if (!byId.contains(id)) {
            throw FileError(arguments.against,
                            "it has no caption for image " + id + ", and a paired test needs the same images");
        }
        scores.push_back(byId[id]);
    }
    return scores;
}

Json differencesToJson(const ByMetric<Difference>& differences, const CaptionReport& report)
{
    Json json;
    for (size_t metric = 0; metric < captionMetrics.size(); ++metric) {
        json[captionMetrics.at(metric).key] =
            report.scores.at(metric) ? differenceToJson(differences.at(metric)) : Json();
    }
    return json;
}

ExitStatus run(const ScoreArguments& arguments, const Monitor& monitor)
{
    const auto [captions, ids, unmatched, allReferences, notes] =
        matchResults(arguments.results, arguments.references, arguments.allReferences);
    std::ranges::for_each(notes, monitor.message);
    if (!unmatched.empty()) {
        monitor.message(arguments.results + ": these ids have no references and are left out: " + toText(unmatched));
    }
    const auto& corpus = arguments.allReferences ? allReferences : captions.references;
    const CiderD cider(corpus);
    if (!cider.isDefined() && arguments.json) {
        monitor.message(std::string("CIDEr-D is undefined: ") + whyNoCider + ".");
    }
    const auto rival = arguments.against.empty() ? std::vector<ScoreSums>() : rivalScores(arguments, ids, cider);
    const auto tagger = arguments.recalls ? std::optional(Tagger::load(shippedTagger())) : std::nullopt;
    ReportOptions options{.tagger = tagger ? &*tagger : nullptr, .jars = arguments.jars};
    if (!arguments.instances.empty()) {
        options.annotated = annotatedClasses(arguments.instances, ids);
    }
    const CaptionReport report = reportOn(captions, cider, options);
    if (arguments.json) {
        Json json = reportToJson(report);
        json["document_frequency_images"] = corpus.size();
        json["ids_without_references"] = unmatched;
        if (!rival.empty()) {
            json["against"] = differencesToJson(pairedDifferences(report.images, rival), report);
        }
        std::cout << toText(json) << '\n';
    } else {
        printReport(report);
        scoreRow("Document frequencies from") << corpus.size() << " images\n";
        if (!rival.empty()) {
            printDifferences(pairedDifferences(report.images, rival), report, arguments.against);
        }
    }
    return unmatched.empty() ? Done : InputFailed;
}

} // namespace

Command scoreCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ScoreArguments>();
    CLI::App& parser = *program.add_subcommand("score", "Score captions with BLEU, ROUGE-L, CIDEr-D and more");
    parser
        .add_option("RESULTS", arguments->results,
                    "One caption for each image: COCO results, a table, a list or a folder")
        ->required();
    parser.add_option("REFERENCES", arguments->references, "People's captions, in any layout that cnm train takes")
        ->required();
    parser.add_option("--against", arguments->against, "Another system's results, for a paired test");
    parser.add_option("--instances", arguments->instances, "COCO instances JSON, for object hallucination (CHAIR)");
    parser.add_flag("--recalls", arguments->recalls, "Add the recalls of five parts of speech, and the endings");
    parser.add_flag("--all-references", arguments->allReferences,
                    "Take CIDEr-D's document frequencies from every image in REFERENCES");
    addJarsOption(parser, arguments->jars);
    parser.add_flag("--json", arguments->json, "Print JSON, on coco-caption's raw scale instead of times 100");
    parser.footer("Examples:\n  cnm score results.json coco/annotations/captions_val.json\n"
                  "  cnm score ours.json coco/annotations/captions_val.json --against theirs.json");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }};
}

} // namespace cnm::cli
