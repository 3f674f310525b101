#include "base/resources.h"

#include <algorithm>

namespace cnm::inline base {
namespace {

Path ownFolderIn(const char* xdgVariable, const char* underHome)
{
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return Path(value != nullptr ? value : "");
    };
    const Path chosen = variable(xdgVariable);
    return (chosen.is_absolute() ? chosen : variable("HOME") / underHome) / "cnm-studio";
}

} // namespace

Path installPrefix()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Path resourceFolder()
{
    return installPrefix() / "share" / "cnm-studio";
}

Path userDataFolder()
{
    return ownFolderIn("XDG_DATA_HOME", ".local/share");
}

Path userCacheFolder()
{
    return ownFolderIn("XDG_CACHE_HOME", ".cache");
}

std::string folderNameOf(const std::string& name)
{
    std::string folder;
    for (const char c : name) {
        if (const auto byte = static_cast<unsigned char>(c); std::isalnum(byte) != 0) {
            folder += static_cast<char>(std::tolower(byte));
        } else if (c == '&') {
            folder += "-x"; // Module/O&3 is not Module/O#3.
        } else if (!folder.ends_with('-')) {
            folder += '-';
        }
    }
    return folder;
}

std::vector<std::string> shippedModels()
{
    std::vector<std::string> names;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(resourceFolder() / "models", absent)) {
        if (std::filesystem::exists(entry.path() / modelFileName)) {
            names.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(names);
    return names;
}

Path findModel(const std::string& nameOrFolder)
{
    std::error_code ignored;
    // Shipped names go first, so that the program "cnm" in the current folder is not taken for the model "cnm".
    const Path shipped = resourceFolder() / "models" / nameOrFolder;
    if (nameOrFolder.find('/') == std::string::npos && std::filesystem::is_directory(shipped, ignored)) {
        return shipped / modelFileName;
    }
    if (std::filesystem::is_directory(nameOrFolder, ignored)) {
        return Path(nameOrFolder) / modelFileName;
    }
    if (std::filesystem::exists(nameOrFolder, ignored)) {
        return nameOrFolder;
    }
    if (const std::string name = folderNameOf(nameOrFolder); std::ranges::count(shippedModels(), name) > 0) {
        return resourceFolder() / "models" / name / modelFileName;
    }
    throw FileError(nameOrFolder, "there is no such model folder, nor a model of that name in " +
                                      (resourceFolder() / "models").string());
}

} // namespace cnm::inline base
