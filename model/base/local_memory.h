#pragma once

#include "base/error.h"

#include <optional>

/// What this account remembers about files, in the user's data folder. It holds what must not travel with them, such as
/// their paths. Nothing here throws: where it cannot be written, nothing is remembered.
namespace cnm::inline base {

void remember(std::string_view topic, std::string_view key, std::string_view value = {});

/// The latest value.
std::optional<std::string> recall(std::string_view topic, std::string_view key);

/// Stands for a path in a file that may be passed on: the file's name, and a random tag that only this account can turn
/// back into the path. Empty for an empty path.
std::string privateName(const Path& file);

/// The path behind a private name, or just the file's name on another computer. Any other text is a path already.
Path pathOfPrivateName(const std::string& name);

} // namespace cnm::inline base
