#pragma once

#include "base/error.h"

namespace cnm {

/// The shipped models, tagger, recipes and examples: ../share/cnm-studio from the program's own folder.
Path resourceFolder();

/// The folder above the one that the running program is in.
Path installPrefix();

/// `nameOrFolder` if it is a folder or a file, otherwise the shipped model of that name. Returns the model's file.
Path findModel(const std::string& nameOrFolder);

inline constexpr const char* defaultModelName = "cnm";
inline constexpr const char* modelFileName = "model.safetensors";

inline Path shippedTagger()
{
    return resourceFolder() / "tagger.json";
}

} // namespace cnm
