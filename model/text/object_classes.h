#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// COCO's 80 object classes under their category ids, which are also the detector's outputs. Id 0 is "no class".
namespace cnm::inline text {

inline constexpr int64_t objectClassIdCount = 91;

/// Empty for an id that COCO does not use.
std::string_view objectClassName(int64_t id);

/// 0 for a name that is not one of COCO's.
int64_t objectClassId(std::string_view name);

/// The single words that name this class, in the singular and the plural.
std::vector<std::string> wordsForClass(int64_t id);

/// For each word of a caption, the class that it names ("puppies" a dog, the "dog" of "hot dog" a hot dog), or 0.
/// An entry of several words that names no class as a whole goes by its last.
std::vector<int64_t> classesNamedBy(const std::vector<std::string>& words);

} // namespace cnm::inline text
