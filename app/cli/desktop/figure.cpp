#include "cli/desktop/captioning.h"

#include "export/saved_trace.h"
#include "export/trace_export.h"
#include "trace/trace_json.h"

namespace cnm::cli {
namespace {

struct FigureArguments {
    std::string source;
    std::vector<std::string> outputs;
    CaptionChoices choices;
    std::string style = "modules";
    std::optional<int> word;
    std::optional<int> layer;
    std::optional<int> head;
    bool isDark = false;
    bool overwrites = false;
};

SavedTrace traceOf(const FigureArguments& arguments, const Monitor& monitor)
{
    if (isTraceName(arguments.source)) {
        if (arguments.choices.edits != Edits() || arguments.choices.modelChoice != ModelChoice()) {
            throw CLI::ValidationError("a saved trace is drawn as it is, so edits and models need a photo");
        }
        SavedTrace saved = readSavedTrace(arguments.source);
        if (!saved.hasPhoto) {
            monitor.message(arguments.source + ": its photo " + saved.trace.image + " is not there, so grey stands in");
        }
        return saved;
    }
    const Photo photo = readPhoto(arguments.source);
    return {ChosenCaptioner(arguments.choices, monitor)(arguments.source, photo), photo.image};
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

ExitStatus run(const FigureArguments& arguments, const Monitor& monitor)
{
    for (const std::string& output : arguments.outputs) {
        try {
            requireExportName(output);
            if (std::error_code absent; std::filesystem::equivalent(output, arguments.source, absent)) {
                throw FileError(output, "the figure would replace its own source");
            }
        } catch (const Error& error) {
            throw CLI::ValidationError(error.what());
        }
    }
    std::vector<OutputFile> files;
    files.reserve(arguments.outputs.size());
    for (const std::string& output : arguments.outputs) {
        files.emplace_back(output, "figure", arguments.overwrites);
    }
    const auto [trace, photo, hasPhoto] = traceOf(arguments, monitor);
    TraceExport what{.photo = photo, .isDark = arguments.isDark};
    what.frame.trace = std::make_shared<const Trace>(trace);
    what.frame.word = indexWithin(arguments.word, trace.words.size(), 0, "--word");
    what.frame.layer =
        indexWithin(arguments.layer, trace.layerCount(), static_cast<int>(trace.layerCount()) - 1, "--layer");
    what.frame.head = indexWithin(arguments.head, trace.relations.size(), allHeads, "--head");
    if (arguments.word || arguments.style == "relations") {
        what.style = arguments.word ? FigureStyle::Word : FigureStyle::Relations;
    }
    nameChoices(arguments, what.frame, monitor);
    for (const OutputFile& file : files) {
        file.save([&](const Path& path) { exportTrace(path, what); });
    }
    return Done;
}

} // namespace

Command figureCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<FigureArguments>();
    CLI::App& parser = *program.add_subcommand("figure", "Draw a figure, an animation or a web page of one caption");
    parser.add_option("PHOTO_OR_TRACE", arguments->source, "A trace (.json) needs no model")->required();
    parser
        .add_option("-o,--output", arguments->outputs,
                    ".svg, .pdf, .png, .gif, .mp4, .html, or .json for the trace with its photo; may be repeated")
        ->required()
        ->allow_extra_args(false);
    CLI::Option* style =
        parser.add_option("--style", arguments->style, "Of a still picture: the paper's Figure 6, or its Figure 9")
            ->check(CLI::IsMember({"modules", "relations"}))
            ->capture_default_str();
    parser.add_option("--word", arguments->word, "Draw only this word, from 0, as the window shows it")
        ->excludes(style);
    parser.add_option("--layer", arguments->layer, "The decoder layer, from 0; the last by default");
    parser.add_option("--head", arguments->head, "The relation head, from 0; their mean by default");
    parser.add_flag("--dark", arguments->isDark, "On a dark background");
    addOverwriteOption(parser, arguments->overwrites);
    addCaptionChoices(parser, arguments->choices);
    parser.footer("Examples:\n  cnm figure dog.jpg -o words.pdf -o replay.html\n"
                  "  cnm figure trace.json --style relations -o relations.svg");
    return {.parser = &parser,
            .run = [arguments](const Monitor& monitor) { return run(*arguments, monitor); },
            .draws = true};
}

} // namespace cnm::cli
