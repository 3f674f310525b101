#pragma once

#include "cli/commands.h"
#include "train/feature_extraction.h"

/// What needs Qt: decoding photos and downloading weights. desktop.cpp has it, and server.cpp does without.
namespace cnm::cli {

/// The subcommands that exist only with Qt.
std::vector<Command> photoCommands(CLI::App& program);

/// Sets the job's ways to photos and weights, or throws an Error that says what to do without them.
void connectToPhotos(FeatureJob& job, const Monitor& monitor);

/// Runs the command with whatever the platform must have running around it.
ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** argv);

} // namespace cnm::cli
