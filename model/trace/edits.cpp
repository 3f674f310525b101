#include "trace/edits.h"

#include "base/error.h"

#include <algorithm>
#include <utility>

namespace cnm {

void requireConsistent(const Edits& edits)
{
    if (edits.muted.size() == moduleCount) {
        throw Error("at least one module must stay unmuted");
    }
    for (const Module module : edits.layout) {
        if (edits.muted.contains(module)) {
            throw Error("the layout uses " + std::string(moduleName(module)) + ", which is muted");
        }
    }
    if (std::max(edits.prefix.size(), edits.layout.size()) > maxCaptionWords) {
        throw Error("a prefix or a layout can have at most " + std::to_string(maxCaptionWords) + " words");
    }
    if (!edits.layout.empty() && edits.prefix.size() > edits.layout.size()) {
        throw Error("the prefix is longer than the layout");
    }
}

void requireRegionsExist(const Edits& edits, size_t regionCount)
{
    for (const int region : edits.hiddenRegions) {
        if (region < 0 || std::cmp_greater_equal(region, regionCount)) {
            throw Error("there is no region " + std::to_string(region) + " to hide, only 0 to " +
                        std::to_string(regionCount - 1));
        }
    }
    if (edits.hiddenRegions.size() == regionCount) {
        throw Error("at least one region must stay visible");
    }
}

} // namespace cnm
