#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::cli {

/// One line of cnm doctor.
struct DoctorFact {
    std::string key; ///< In its JSON.
    std::string label;
    std::string text;
};

/// The program, the driver, the GPUs, the runtime and the program's own folders.
std::vector<DoctorFact> factsOfComputer();

/// With the room that is left there, or what is wrong with it.
std::string describeFolder(const Path& folder);

/// With ~ for the home folder, since a report is made to be passed on.
std::string withoutHome(std::string text);

} // namespace cnm::cli
