#pragma once

#include "base/output_file.h"
#include "base/progress.h"
#include "data/data_set.h"
#include "spec/device_choice.h"
#include "trace/edits.h"

#include <CLI/CLI.hpp>

namespace cnm::cli {

enum ExitStatus : uint8_t { Done = 0, InputFailed = 1, WrongUsage = 2 };

/// A subcommand, and what to run if the user chose it.
struct Command {
    CLI::App* parser = nullptr;
    std::function<ExitStatus(const Monitor&)> run;
    bool savesOnInterrupt = false; ///< Ctrl-C asks it to stop through the monitor, instead of ending it at once.
    bool draws = false;            ///< It needs fonts, and so Qt's offscreen platform.
    bool isWatched = false;        ///< It takes --progress-json, as do all that save.
};

Command calibrateCommand(CLI::App& program);
Command captionCommand(CLI::App& program);
Command doctorCommand(CLI::App& program);
Command evaluateCommand(CLI::App& program);
Command featuresCommand(CLI::App& program);
Command figureCommand(CLI::App& program);
Command fitCommand(CLI::App& program);
Command gpuCommand(CLI::App& program);
std::vector<Command> gridCommands(CLI::App& program);
Command gridReportCommand(CLI::App& grid);
Command lexiconCommand(CLI::App& program);
Command patternsCommand(CLI::App& program);
Command reproduceCommand(CLI::App& program);
Command scoreCommand(CLI::App& program);
std::vector<Command> studyCommands(CLI::App& program);
Command studyCreateCommand(CLI::App& study);
Command studyEditCommand(CLI::App& study);
Command studyServeCommand(CLI::App& study);
Command studySimulateCommand(CLI::App& study);
Command taggerCommand(CLI::App& program);
Command trainCommand(CLI::App& program);

// Options that several subcommands share.
void addDeviceOption(CLI::App& parser, ComputeChoice& compute);
void addPrecisionOption(CLI::App& parser, ComputeChoice& compute);
void addModelOptions(CLI::App& parser, std::string& model, int& beamWidth);
CLI::Option* addBackboneOption(CLI::App& parser, std::string& backbone, const std::string& help);
CLI::Option* addAttentionOption(CLI::App& parser, std::string& attention, const std::string& help);
void addAdapterOption(CLI::App& parser, std::string& adapter);
CLI::Option* addModelCaptionsOption(CLI::App& parser, DataSource& data);
CLI::Option* addDataOption(CLI::App& parser, DataSource& data);
void addOverwriteOption(CLI::App& parser, bool& overwrites);
CLI::Option* addFeaturesOption(CLI::App& parser, std::string& folder);
void addJarsOption(CLI::App& parser, std::string& folder);
void addSplitOption(CLI::App& parser, Split& split);
void addSplitsOption(CLI::App& parser, std::vector<Split>& splits);
void addEditOptions(CLI::App& parser, Edits& edits);
void addRegionEditOptions(CLI::App& parser, Edits& edits);

/// Nothing for an option that was not given.
std::optional<OutputFile> outputIfNamed(const std::string& file, const std::string& kind, bool overwrites);

} // namespace cnm::cli
