#include "text/synonyms.h"

#include "text/english.h"
#include "text/object_classes.h"

namespace cnm::inline text {
namespace {

/// 0 for a person too, since the words for people differ in meaning.
int64_t thingNamedBy(const std::string& noun)
{
    const int64_t named = classesNamedBy({lowerCase(noun)}).front();
    return named == objectClassId("person") ? 0 : named;
}

} // namespace

std::string meaningOfNoun(const std::string& noun)
{
    const int64_t thing = thingNamedBy(noun);
    return pluralOf(thing > 0 ? std::string(objectClassName(thing)) : lowerCase(noun.substr(noun.rfind(' ') + 1)));
}

std::set<std::string> synonymsOf(const std::string& noun)
{
    const Words ofClass = wordsForClass(thingNamedBy(noun));
    std::set<std::string> words(ofClass.begin(), ofClass.end());
    const std::string head = lowerCase(noun.substr(noun.rfind(' ') + 1));
    words.insert({head, pluralOf(head)});
    return words;
}

} // namespace cnm::inline text
