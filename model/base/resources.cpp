#include "base/resources.h"

namespace cnm {

Path installPrefix()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Path resourceFolder()
{
    return installPrefix() / "share" / "cnm-studio";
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
    throw FileError(nameOrFolder, "there is no such model folder, nor a model of that name in " +
                                      (resourceFolder() / "models").string());
}

} // namespace cnm
