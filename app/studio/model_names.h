#pragma once

#include <QString>

#include <vector>

namespace cnm {

/// Their folders' names: the default model, and then the variants in the paper's order.
std::vector<std::string> shippedModelsInOrder();

/// "Col/S+L" for "col-s-l", and its last part for a path.
QString titleOfModel(const std::string& nameOrFolder);

} // namespace cnm
