#include "text/word_roles.h"

#include "text/object_classes.h"
#include "text/tag_modules.h"

namespace cnm::inline text {
namespace {

/// What the first run of nouns from this entry on names. Its last noun that names a class decides.
int64_t nextThing(size_t index, const std::vector<int64_t>& named, const Words& tags)
{
    const auto isNoun = [&](size_t place) { return moduleForTag(tags[place]) == Module::Object; };
    while (index < tags.size() && !isNoun(index)) {
        ++index;
    }
    int64_t thing = 0;
    for (; index < tags.size() && isNoun(index); ++index) {
        thing = named[index] != 0 ? named[index] : thing;
    }
    return thing;
}

} // namespace

std::vector<WordRole> rolesOf(const Words& entries, const Words& tags)
{
    const auto named = classesNamedBy(entries);
    std::vector<WordRole> roles(entries.size());
    int64_t lastThing = 0;
    for (size_t index = 0; index < entries.size(); ++index) {
        const Module module = moduleForTag(tags[index]);
        if (module == Module::Object) {
            roles[index].thing = named[index];
            lastThing = named[index] != 0 ? named[index] : lastThing;
        } else if (module == Module::Attribute || tags[index] == "CD") {
            roles[index].thing = nextThing(index, named, tags);
        } else if (module == Module::Relation) {
            roles[index] = {lastThing, nextThing(index, named, tags)};
        }
    }
    return roles;
}

int64_t firstThingOf(const Words& entries, const Words& tags)
{
    return nextThing(0, classesNamedBy(entries), tags);
}

} // namespace cnm::inline text
