#include "cli/commands.h"

#include "base/json.h"
#include "metrics/results_file.h"

#include <iomanip>
#include <iostream>

namespace cnm::cli {
namespace {

struct Arguments {
    std::string results;
    std::string references;
    bool json = false;
};

ExitStatus run(const Arguments& arguments, const Monitor& monitor)
{
    const auto [captions, unmatched] = matchResults(arguments.results, arguments.references);
    if (!unmatched.empty()) {
        monitor.message(arguments.results + ": these ids have no references and are left out: " + toText(unmatched));
    }
    if (captions.candidates.size() == 1) {
        monitor.message("CIDEr-D is 0 for a single image, since it weighs words by how rare they are across images.");
    }
    const CaptionScores scores = scoreCaptions(captions);
    const std::array rows{
        std::tuple("BLEU-1", "bleu1", scores.bleu[0]),   std::tuple("BLEU-2", "bleu2", scores.bleu[1]),
        std::tuple("BLEU-3", "bleu3", scores.bleu[2]),   std::tuple("BLEU-4", "bleu4", scores.bleu[3]),
        std::tuple("ROUGE-L", "rouge_l", scores.rougeL), std::tuple("CIDEr-D", "cider_d", scores.ciderD)};
    if (arguments.json) {
        Json json = {{"images", captions.candidates.size()}};
        for (const auto& [title, key, value] : rows) {
            json[key] = value;
        }
        json["ids_without_references"] = unmatched;
        std::cout << toText(json) << '\n';
    } else {
        std::cout << std::fixed << std::setprecision(1) << "Images   " << captions.candidates.size() << '\n';
        for (const auto& [title, key, value] : rows) {
            std::cout << std::left << std::setw(9) << title << 100 * value << '\n';
        }
    }
    return unmatched.empty() ? Done : InputFailed;
}

} // namespace

Command scoreCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("score", "Score captions with BLEU, ROUGE-L and CIDEr-D");
    parser.add_option("RESULTS", arguments->results, "COCO results JSON: a list of image_id and caption")->required();
    parser.add_option("REFERENCES", arguments->references, "COCO captions JSON")->required();
    parser.add_flag("--json", arguments->json, "Print JSON, on coco-caption's raw scale instead of times 100");
    parser.footer("Example:\n  cnm score results.json coco/annotations/captions_val.json");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }};
}

} // namespace cnm::cli
