#pragma once

#include <QString>

#include <vector>

namespace cnm::inline studio_common {

/// Their folders' names: the default model, the variants in the paper's order, and the rest. Siblings, which differ
/// only in their attention type, are left out.
std::vector<std::string> shippedModelsInOrder();

/// "Col/S+L" for "col-s-l", and its last part for a path.
QString titleOfModel(const std::string& nameOrFolder);

/// Such as "ResNet-50 + AoA".
QString titleOfPairing(const std::string& backbone, const std::string& attention);

} // namespace cnm::inline studio_common
