#include "cli/commands/commands.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/json/lines.h"
#include "base/limits.h"
#include "base/resources.h"
#include "base/table.h"
#include "metrics/captions/caption_patterns.h"
#include "trace/trace_json.h"

#include <iostream>

namespace cnm::cli {
namespace {

constexpr int fewestCaptionsOfAWord = 50;

struct PatternsArguments {
    std::vector<std::string> traces;
    std::string people;
    std::string savedRates;
    size_t most = 10;
    bool json = false;
    bool overwrites = false;
};

PairRates peopleRates(const PatternsArguments& arguments)
{
    if (arguments.people.empty()) {
        return PairRates::load(shippedPairRates());
    }
    std::vector<Words> captions;
    for (const CaptionedImage& image : readDataSet(Path(arguments.people), Split::Train, Boxes::Skip).images) {
        std::ranges::move(tokeniseAll(image.captions), std::back_inserter(captions));
    }
    return PairRates::count(captions, Tagger::load(shippedTagger()), fewestCaptionsOfAWord);
}

void readTraces(const Path& file, std::vector<PatternedCaption>& captions, std::vector<std::string>& images)
{
    bool isEmpty = true;
    const auto add = [&](const Json& json, const Path& place) {
        isEmpty = false;
        if (!json.contains("error")) {
            const Trace trace = traceFromJson(json, place);
            PatternedCaption& caption = captions.emplace_back(trace.wordTexts(), Words(), trace.layout());
            std::ranges::transform(trace.words, std::back_inserter(caption.tags), &Word::tag);
            images.push_back(trace.image);
        }
    };
    requireReadableFile(file);
    if (std::filesystem::file_size(file) <= limits::traceBytes &&
        Json::accept(readTextFile(file, limits::traceBytes), true)) {
        add(readJsonFile(file), file); // A single trace, which may be indented.
    } else {
        forEachJsonLine(file, limits::traceListBytes, [&](const Json& json, size_t line) {
            add(json, file.string() + ": line " + std::to_string(line));
        });
    }
    if (isEmpty) {
        throw FileError(file, "it holds no traces");
    }
}

Json toJson(const CaptionPatterns& patterns, const std::vector<std::string>& images)
{
    const auto named = [&](const std::vector<size_t>& captions) {
        Json names = Json::array();
        std::ranges::transform(captions, std::back_inserter(names), [&](size_t index) { return images[index]; });
        return names;
    };
    const auto listed = [&](const std::vector<Pattern>& list) {
        Json rows = Json::array();
        for (const Pattern& pattern : list) {
            rows.push_back({{"text", pattern.text}, {"images", named(pattern.captions)}});
        }
        return rows;
    };
    Json json{{"images", images.size()}, {"layouts", listed(patterns.layouts)}, {"pairs", Json::array()}};
    for (const auto& [module, words] : patterns.words) {
        json["words"][moduleName(module)] = listed(words);
    }
    for (const OverusedPair& pair : patterns.pairs) {
        json["pairs"].push_back({{"given", pair.given},
                                 {"other", pair.other},
                                 {"rate", pair.rate},
                                 {"people_rate", pair.peopleRate},
                                 {"images", named(pair.captions)}});
    }
    return json;
}

void print(const CaptionPatterns& patterns, const std::vector<std::string>& images)
{
    std::cout << "Commonest layouts of " << images.size() << " captions\n";
    for (const Pattern& layout : patterns.layouts) {
        std::cout << "  " << layout.text << ": " << layout.captions.size() << ", such as "
                  << images[layout.captions.front()] << '\n';
    }
    for (const auto& [module, words] : patterns.words) {
        std::cout << "Words of " << moduleName(module) << "\n ";
        for (const Pattern& word : words) {
            std::cout << ' ' << word.text << " (" << word.captions.size() << ')';
        }
        std::cout << '\n';
    }
    std::cout << "Overused pairs\n" << (patterns.pairs.empty() ? "  None.\n" : "");
    for (const OverusedPair& pair : patterns.pairs) {
        std::cout << "  " << pair.given << " comes with " << pair.other << " in " << decimal(100 * pair.rate, 0)
                  << "% (people: " << decimal(100 * pair.peopleRate, 0) << "%), such as "
                  << images[pair.captions.front()] << '\n';
    }
}

ExitStatus run(const PatternsArguments& arguments)
{
    if (arguments.traces.empty() && arguments.savedRates.empty()) {
        throw CLI::RequiredError("TRACES");
    }
    const auto savedRates = outputIfNamed(arguments.savedRates, "rates of word pairs", arguments.overwrites);
    const PairRates people = peopleRates(arguments);
    if (savedRates) {
        savedRates->save([&](const Path& file) { people.save(file); });
    }
    std::vector<PatternedCaption> captions;
    std::vector<std::string> images;
    for (const std::string& file : arguments.traces) {
        readTraces(file, captions, images);
    }
    if (const CaptionPatterns patterns = findPatterns(captions, people, arguments.most); arguments.json) {
        std::cout << toText(toJson(patterns, images)) << '\n';
    } else if (!arguments.traces.empty()) {
        print(patterns, images);
    }
    return Done;
}

} // namespace

Command patternsCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<PatternsArguments>();
    CLI::App& parser = *program.add_subcommand("patterns", "Find a model's commonest layouts, words and word pairs");
    parser.add_option("TRACES", arguments->traces, "Files with one trace to a line, as from cnm caption --json");
    CLI::Option* people =
        parser.add_option("--people", arguments->people, "Compare with this data set's captions in place of COCO's");
    parser.add_option("--save-rates", arguments->savedRates, "Save how often those captions pair words")->needs(people);
    addOverwriteOption(parser, arguments->overwrites);
    parser.add_option("--most", arguments->most, "The length of each list")->capture_default_str();
    parser.add_flag("--json", arguments->json, "Print JSON, with every photo of each pattern");
    parser.footer("Example:\n  cnm caption --json holiday > traces.jsonl\n  cnm patterns traces.jsonl");
    return {&parser, [arguments](const Monitor&) { return run(*arguments); }};
}

} // namespace cnm::cli
