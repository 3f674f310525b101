#pragma once

#include "base/error.h"

#include <functional>
#include <map>
#include <optional>
#include <vector>

/// A study may be passed on, so it says where its photos are without naming a folder.
namespace cnm::inline study {

/// The way from the study's folder to the photo, with a * for each folder on the way down, such as "../*/a.jpg".
Path maskedPathToPhoto(const Path& photo, const Path& study);

class MaskedPathFinder {
public:
    explicit MaskedPathFinder(Path study) : m_study(std::move(study)) {}

    /// The first file at the end of such a way that `isWanted` accepts. A way may also name its folders.
    std::optional<Path> find(const Path& way, const std::function<bool(const Path&)>& isWanted);

private:
    Path m_study;
    std::map<Path, std::vector<Path>> m_foldersByWay;
};

} // namespace cnm::inline study
