#include "cli/commands/commands.h"

#include "base/resources.h"
#include "spec/architecture.h"
#include "spec/attention_types.h"
#include "spec/catalogue.h"

namespace cnm::cli {
namespace {

template <typename Choice>
void addChoice(CLI::App& parser, const std::string& flag, Choice& target, const std::vector<std::string>& names,
               const std::string& help)
{
    const auto store = [&target, names](const std::string& name) {
        target = static_cast<Choice>(std::ranges::find(names, name) - names.begin());
    };
    parser.add_option_function<std::string>(flag, store, help)
        ->check(CLI::IsMember(names))
        ->default_str(names.at(static_cast<size_t>(target)));
}

std::vector<std::string> splitNames()
{
    return {splitName(Split::Train), splitName(Split::Dev), splitName(Split::Val), splitName(Split::Test)};
}

} // namespace

void addDeviceOption(CLI::App& parser, ComputeChoice& compute)
{
    addChoice(parser, "--device", compute.device, {deviceNames.begin(), deviceNames.end()},
              "auto takes a CUDA GPU if there is one");
}

void addPrecisionOption(CLI::App& parser, ComputeChoice& compute)
{
    addChoice(parser, "--precision", compute.precision, {"auto", "float32", "bfloat16", "float16", "int8"},
              "Of the detector and the backbone; auto is int8 on a CPU and float16 on a GPU");
}

void addSplitOption(CLI::App& parser, Split& split)
{
    addChoice(parser, "--split", split, splitNames(), "dev is held out from training, to choose recipes on");
}

void addSplitsOption(CLI::App& parser, std::vector<Split>& splits)
{
    splits = {Split::Train};
    const auto store = [&splits](const std::vector<std::string>& chosen) {
        splits.clear();
        for (uint8_t split = 0; const std::string& name : splitNames()) {
            if (std::ranges::count(chosen, name) > 0) {
                splits.push_back(static_cast<Split>(split));
            }
            ++split;
        }
    };
    parser.add_option_function<std::vector<std::string>>("--split", store, "One, or several with commas")
        ->check(CLI::IsMember(splitNames()))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->default_str("train");
}

void addModelOptions(CLI::App& parser, std::string& model, int& beamWidth)
{
    model = defaultModelName;
    parser.add_option("--model", model, "A shipped model's name, or a folder from cnm train")->capture_default_str();
    parser.add_option("--beam", beamWidth, "Beam width")->check(CLI::Range(1, maxBeamWidth))->capture_default_str();
}

CLI::Option* addBackboneOption(CLI::App& parser, std::string& backbone, const std::string& help)
{
    return parser.add_option("--backbone", backbone, help)->check(CLI::IsMember(backboneNames()));
}

CLI::Option* addAttentionOption(CLI::App& parser, std::string& attention, const std::string& help)
{
    return parser.add_option("--attention", attention, help)->check(CLI::IsMember(attentionNames()));
}

void addAdapterOption(CLI::App& parser, std::string& adapter)
{
    parser.add_option("--adapter", adapter,
                      "For another backbone than the model's own: a file from cnm fit, or starter");
}

CLI::Option* addModelCaptionsOption(CLI::App& parser, DataSource& data)
{
    return parser.add_flag_callback(
        "--model-captions", [&data] { data.modelCaptions = ModelCaptions::Included; },
        "Also use the captions that a model wrote and nobody has changed");
}

CLI::Option* addDataOption(CLI::App& parser, DataSource& data)
{
    addModelCaptionsOption(parser, data);
    parser.add_option_function<std::string>(
        "--photos", [&data](const std::string& folder) { data.photos = folder; },
        "The folder of the photos, if they are not beside their captions");
    return parser
        .add_option_function<std::string>(
            "DATA", [&data](const std::string& path) { data.path = path; },
            "A COCO folder, COCO or Karpathy JSON, a CSV, or a folder of photos with their captions")
        ->required();
}

void addOverwriteOption(CLI::App& parser, bool& overwrites)
{
    parser.add_flag("--overwrite", overwrites,
                    "Also replace a file that was changed, or that this command did not write");
}

std::optional<OutputFile> outputIfNamed(const std::string& file, const std::string& kind, bool overwrites)
{
    return file.empty() ? std::nullopt : std::optional(OutputFile(file, kind, overwrites));
}

CLI::Option* addFeaturesOption(CLI::App& parser, std::string& folder)
{
    return parser.add_option("--features", folder, "The cache from cnm features")->required();
}

void addJarsOption(CLI::App& parser, std::string& folder)
{
    parser.add_option("--jars", folder, "The folder of pycocoevalcap, to run its METEOR and SPICE")
        ->envname("CNM_JARS");
}

} // namespace cnm::cli
