#include "cli/desktop/captioning.h"

#include "export/model_names.h"
#include "export/saved_trace.h"
#include "export/trace_export.h"
#include "trace/trace_json.h"

namespace cnm::cli {
namespace {

constexpr int smallestSide = 200;
constexpr int largestSide = 4096;

struct FigureArguments {
    std::vector<std::string> sources;
    std::vector<std::string> outputs;
    CaptionChoices choices;
    std::string style; ///< Empty for the usual one.
    std::optional<int> word;
    std::optional<int> layer;
    std::optional<int> head;
    std::optional<int> baseline;
    std::string size;
    std::vector<std::string> included;
    bool isDark = false;
    bool overwrites = false;
};

SavedTrace traceOf(const std::string& source, const FigureArguments& arguments, const Monitor& monitor)
{
    if (isTraceName(source)) {
        if (arguments.choices.edits != Edits() || arguments.choices.modelChoice != ModelChoice()) {
            throw CLI::ValidationError("a saved trace is drawn as it is, so edits and models need a photo");
        }
        SavedTrace saved = readSavedTrace(source);
        if (!saved.hasPhoto) {
            monitor.message(source + ": its photo " + saved.trace.image + " is not there, so grey stands in");
        }
        return saved;
    }
    const Photo photo = readPhoto(source);
    return {ChosenCaptioner(arguments.choices, monitor)(source, photo), photo.image};
}

int indexWithin(std::optional<int> index, size_t count, int otherwise, const std::string& flag)
{
    if (index && (*index < 0 || std::cmp_greater_equal(*index, count))) {
        throw CLI::ValidationError(flag, "this trace has " + std::to_string(count) + ", counted from 0");
    }
    return index.value_or(otherwise);
}

/// The options count from 0, and the window from 1.
void nameChoices(const FigureArguments& arguments, const TraceFrame& frame, const Monitor& monitor)
{
    if (arguments.word) {
        monitor.message("--word " + std::to_string(frame.word) + " is \"" + frame.wordAt(frame.word).text + "\"");
    }
    for (const auto& [name, index] : {std::pair("layer ", arguments.layer), std::pair("head ", arguments.head)}) {
        if (index) {
            monitor.message("--" + (name + std::to_string(*index)) + " is " + name + std::to_string(*index + 1) +
                            " in the window");
        }
    }
}

FigureOptions optionsOf(const FigureArguments& arguments)
{
    const auto includes = [&](const char* part) { return std::ranges::count(arguments.included, part) > 0; };
    FigureOptions options{.hasDiagram = includes("diagram"), .hasCandidates = includes("candidates")};
    if (!arguments.size.empty()) {
        const QString text = qText(arguments.size).toLower();
        options.size =
            text == "16:9" ? QSize(1920, 1080) : QSize(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
        if (options.size.expandedTo({smallestSide, smallestSide}).boundedTo({largestSide, largestSide}) !=
            options.size) {
            throw CLI::ValidationError("--size", "give 16:9, or WIDTHxHEIGHT with sides from 200 to 4096 pixels");
        }
    }
    return options;
}

void chooseOne(TraceExport& what, const FigureArguments& arguments, const Monitor& monitor)
{
    const auto [trace, photo, hasPhoto] = traceOf(arguments.sources.front(), arguments, monitor);
    what.photo = photo;
    what.frame.trace = std::make_shared<const Trace>(trace);
    what.frame.layer =
        indexWithin(arguments.layer, trace.layerCount(), static_cast<int>(trace.layerCount()) - 1, "--layer");
    what.frame.word =
        indexWithin(arguments.word, trace.words.size(), typicalWordOf(what.frame, Module::Relation), "--word");
    what.frame.head = indexWithin(arguments.head, trace.relations.size(), allHeads, "--head");
    if (arguments.style == "relations" || arguments.style == "overview") {
        what.style = arguments.style == "relations" ? FigureStyle::Relations : FigureStyle::Overview;
    } else if (arguments.word || !arguments.included.empty()) {
        what.style = FigureStyle::Word;
    }
    nameChoices(arguments, what.frame, monitor);
}

void chooseComparison(TraceExport& what, const FigureArguments& arguments, const Monitor& monitor)
{
    std::vector<std::shared_ptr<const Trace>> traces;
    for (const std::string& source : arguments.sources) {
        const auto [trace, photo, hasPhoto] = traceOf(source, arguments, monitor);
        what.compared.push_back({{}, photo, traces.emplace_back(std::make_shared<const Trace>(trace))});
    }
    for (size_t index = 0; const QString& title : titlesOfTraces(traces)) {
        what.compared[index++].title = title;
    }
    what.baseline = arguments.baseline.value_or(0);
    what.style = arguments.style == "modules" && !arguments.word ? FigureStyle::Modules : FigureStyle::Word;
    what.frame.word = ComparisonPainter(what.compared, what.baseline, {1, 1}).tellingColumn();
    if (arguments.style == "swap") {
        what.style = FigureStyle::Swap;
        what.frame.word = SwapPainter(what.compared, {1, 1}).column();
    }
    if (arguments.word) {
        const int word = indexWithin(arguments.word, traces[what.baseline]->words.size(), 0, "--word");
        what.frame.word = tableOf(what).columnOf(what.baseline, word);
    }
}

void requireOptionsFit(const FigureArguments& arguments)
{
    if (arguments.baseline.value_or(0) >= std::ssize(arguments.sources)) {
        throw CLI::ValidationError("--baseline", "it counts the photos or traces that you gave, from 0");
    }
    if (arguments.sources.size() > 1 && (arguments.style == "relations" || arguments.style == "overview" ||
                                         arguments.layer || arguments.head || !arguments.included.empty())) {
        throw CLI::ValidationError("--style relations, --style overview, --layer, --head and --include are for one "
                                   "caption, and not for a comparison");
    }
    if (arguments.style == "swap" && (arguments.sources.size() != 2 || arguments.baseline)) {
        throw CLI::ValidationError(
            "--style swap takes two traces, the one before and the one after, and no --baseline");
    }
    if (arguments.word && arguments.style == "relations") {
        throw CLI::ValidationError("--style relations draws every RELATION word, so it takes no --word");
    }
    for (const std::string& output : arguments.outputs) {
        try {
            requireExportName(output, arguments.sources.size() > 1);
            for (std::error_code absent; const std::string& source : arguments.sources) {
                if (std::filesystem::equivalent(output, source, absent)) {
                    throw FileError(output, "the figure would replace its own source");
                }
            }
        } catch (const Error& error) {
            throw CLI::ValidationError(error.what());
        }
    }
}

ExitStatus run(const FigureArguments& arguments, const Monitor& monitor)
{
    requireOptionsFit(arguments);
    TraceExport what{.isDark = arguments.isDark, .options = optionsOf(arguments)};
    std::vector<OutputFile> files;
    files.reserve(arguments.outputs.size());
    for (const std::string& output : arguments.outputs) {
        files.emplace_back(output, "figure", arguments.overwrites);
    }
    (arguments.sources.size() > 1 ? chooseComparison : chooseOne)(what, arguments, monitor);
    for (const OutputFile& file : files) {
        file.save([&](const Path& path) { exportTrace(path, what); });
    }
    return Done;
}

} // namespace

Command figureCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<FigureArguments>();
    CLI::App& parser = *program.add_subcommand(
        "figure", "Draw a figure, an animation or a web page of a caption, or compare captions");
    parser.add_option("PHOTO_OR_TRACE", arguments->sources, "A trace (.json) needs no model. Two to four are compared")
        ->required()
        ->expected(1, 4);
    parser
        .add_option("-o,--output", arguments->outputs,
                    ".svg, .pdf, .png, .gif, .mp4, .html, or .json for the trace with its photo; may be repeated")
        ->required()
        ->allow_extra_args(false);
    CLI::Option* style = parser
                             .add_option("--style", arguments->style,
                                         "A photo for every word (the default for one caption), the links of the "
                                         "RELATION words, the whole model, or what a swap changed")
                             ->check(CLI::IsMember({"modules", "relations", "overview", "swap"}));
    parser.add_option("--word", arguments->word, "Draw only this word, from 0, as the window shows it");
    parser
        .add_option("--include", arguments->included,
                    "Beside the photo of one word: diagram, candidates or both, with a comma")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"diagram", "candidates"}))
        ->excludes(style);
    parser.add_option("--size", arguments->size, "WIDTHxHEIGHT in pixels, or 16:9 for 1920x1080");
    parser
        .add_option("--baseline", arguments->baseline,
                    "Of a comparison: the one that the others are marked against, from 0")
        ->check(CLI::NonNegativeNumber);
    parser.add_option("--layer", arguments->layer, "The decoder layer, from 0; the last by default");
    parser.add_option("--head", arguments->head, "The relation head, from 0; their mean by default");
    parser.add_flag("--dark", arguments->isDark, "On a dark background");
    addOverwriteOption(parser, arguments->overwrites);
    addCaptionChoices(parser, arguments->choices);
    parser.footer("Examples:\n  cnm figure dog.jpg -o words.pdf -o replay.html\n"
                  "  cnm figure trace.json --style relations -o relations.svg\n"
                  "  cnm figure cnm.json module-o.json --style modules -o strips.pdf\n"
                  "  cnm figure a.json b.json --size 16:9 -o slide.png");
    return {.parser = &parser,
            .run = [arguments](const Monitor& monitor) { return run(*arguments, monitor); },
            .draws = true};
}

} // namespace cnm::cli
