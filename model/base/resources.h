#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline base {

/// The shipped models, tagger, recipes and examples: ../share/cnm-studio from the program's own folder.
Path resourceFolder();

/// Where the user's own adapters and runs are kept: cnm-studio in XDG_DATA_HOME, or in ~/.local/share.
Path userDataFolder();

/// What can be downloaded again: cnm-studio in XDG_CACHE_HOME, or in ~/.cache.
Path userCacheFolder();

/// The folder above the one that the running program is in.
Path installPrefix();

/// "col-s-l" for "Col/S+L". A model or a variant is found under either.
std::string folderNameOf(const std::string& name);

/// Their folders' names, sorted.
std::vector<std::string> shippedModels();

/// `nameOrFolder` if it is a folder or a file, otherwise the shipped model of that name. Returns the model's file.
Path findModel(const std::string& nameOrFolder);

inline constexpr const char* defaultModelName = "cnm";
inline constexpr const char* modelFileName = "model.safetensors";

inline Path shippedTagger()
{
    return resourceFolder() / "tagger.json";
}

} // namespace cnm::inline base
