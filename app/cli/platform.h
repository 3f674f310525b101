#pragma once

#include "cli/commands.h"
#include "train/feature_extraction.h"

/// What differs between the programs: desktop.cpp has Qt for photos and downloads, server.cpp does without, and
/// score_only.cpp has no LibTorch either.
namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program);

/// Sets the job's ways to photos and weights, or throws an Error that says what to do without them.
void connectToPhotos(FeatureJob& job, const Monitor& monitor);

/// Runs the command with whatever the platform must have running around it.
ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** argv);

} // namespace cnm::cli
