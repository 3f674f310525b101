#pragma once

#include "base/output_file.h"
#include "base/progress.h"
#include "spec/catalogue.h"
#include "spec/device_choice.h"

namespace cnm::inline features {

/// Writes the text vectors of a list of names, in the form of the shipped lexicon.
void makeLexicon(const Path& names, const std::string& backbone, const OutputFile& output, ComputeChoice choice,
                 const WeightsFinder& findWeights, const Monitor& monitor);

} // namespace cnm::inline features
