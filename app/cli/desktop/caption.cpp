#include "cli/desktop/caption_video.h"

#include "cli/desktop/review_output.h"
#include "folder/list_json.h"

namespace cnm::cli {
namespace {

void addFolderOptions(CLI::App& parser, CaptionRun& arguments)
{
    parser.add_flag("-r,--recursive", arguments.isRecursive, "Also caption the photos in subfolders");
    CLI::Option* sidecar =
        parser.add_flag("--sidecar", arguments.writesSidecars,
                        "Save each caption as .txt beside its photo, and pass over photos that have a caption");
    parser
        .add_flag_callback(
            "--xmp", [&arguments] { arguments.sidecarKind = SidecarKind::Xmp; }, "Make the sidecars XMP")
        ->needs(sidecar);
    parser.add_flag("--overwrite", arguments.overwrites,
                    "Replace the captions in existing sidecars and in the --output file, also people's");
    const auto output = [&arguments](const std::string& file) {
        arguments.output = file;
        if (!isCaptionListName(file) && !isWebPageName(file) && !isSubtitleName(file)) {
            throw CLI::ValidationError("--output", file + ": the name must end in .csv, .jsonl or .json, in .html for "
                                                          "a web page, or in .srt or .vtt for subtitles");
        }
    };
    parser.add_option_function<std::string>("-o,--output", output,
                                            "Add the captions to one .csv, .jsonl or COCO .json, or write an .html "
                                            "page with the photos, or a video's .srt or .vtt subtitles");
    const auto shard = [&arguments](const std::string& text) {
        std::istringstream stream(text);
        int own = 0;
        int count = 0;
        char slash = 0;
        if (!(stream >> own >> slash >> count) || !stream.eof() || slash != '/' || own < 1 || own > count) {
            throw CLI::ValidationError("--shard", "write it like 2/8, counting from 1");
        }
        arguments.shard = own - 1;
        arguments.shards = count;
    };
    parser
        .add_option_function<std::string>("--shard", shard, "Take only every Nth photo, from the Ith, counting from 1")
        ->type_name("I/N");
    parser.add_option("--every", arguments.every, "Also caption videos, at one frame in so many seconds")
        ->check(CLI::Range(0.01, 86'400.0))
        ->type_name("SECONDS")
        ->excludes(sidecar)
        ->excludes("--shard");
}

void requireFittingOutput(const CaptionRun& run)
{
    if (run.overwrites && !run.writesSidecars && run.output.empty()) {
        throw CLI::ValidationError("--overwrite", "it needs --sidecar or --output");
    }
    if (isWebPageName(run.output) && run.shards > 1) {
        throw CLI::ValidationError("--shard", "shards cannot share a web page, so add to a list with them");
    }
    if (isSubtitleName(run.output) && (run.every == 0 || run.paths.size() > 1)) {
        throw CLI::ValidationError("--output", "subtitles are for one video, and need --every SECONDS");
    }
    if (run.every > 0 && !run.output.empty() && !isSubtitleName(run.output)) {
        throw CLI::ValidationError("--output", "a video's captions are saved as .srt or .vtt");
    }
}

} // namespace

Command captionCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<CaptionRun>();
    CLI::App& parser = *program.add_subcommand("caption", "Caption photos or folders, one line for each photo");
    parser.add_option("PATH", arguments->paths, "Photos or videos, or folders of them")->required();
    parser.add_flag("--json", arguments->json, "Print the whole trace");
    addFolderOptions(parser, *arguments);
    addCaptionChoices(parser, arguments->choices);
    parser.footer(
        "Examples:\n  cnm caption dog.jpg cat.png\n  cnm caption --recursive --sidecar holiday\n"
        "  seq 4 | parallel cnm caption --sidecar --shard {}/4 holiday\n  cnm caption --json --mute attribute dog.jpg\n"
        "  cnm caption --layout F,A,O,R,F,O dog.jpg\n  cnm caption --backbone resnet50 --attention aoa dog.jpg\n  cnm "
        "caption clip.mp4 --every 2 -o clip.srt");
    const auto run = [arguments](const Monitor& monitor) {
        requireFittingOutput(*arguments);
        try {
            return (isSubtitleName(arguments->output) ? writeSubtitles : runCaptioning)(*arguments, monitor);
        } catch (const Cancelled&) {
            if (arguments->every > 0) {
                throw Error("Stopped, and nothing was saved.");
            }
            if (arguments->output.empty() && (!arguments->writesSidecars || arguments->overwrites)) {
                throw Error("Stopped. With --sidecar or --output, a second run would continue from here.");
            }
            throw;
        }
    };
    return {&parser, run, true};
}

} // namespace cnm::cli
