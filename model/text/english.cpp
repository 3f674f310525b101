#include "text/english.h"

#include "text/unicode.h"

#include <algorithm>
#include <map>
#include <set>

namespace cnm::inline text {
namespace {

bool isVowel(char letter)
{
    return std::string_view("aeiou").find(letter) != std::string_view::npos;
}

bool endsWithAny(std::string_view word, std::initializer_list<std::string_view> endings)
{
    return std::ranges::any_of(endings, [word](std::string_view ending) { return word.ends_with(ending); });
}

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> beginnings)
{
    return std::ranges::any_of(beginnings, [word](std::string_view start) { return word.starts_with(start); });
}

} // namespace

std::string pluralOf(const std::string& name)
{
    static const std::map<std::string_view, std::string_view> irregularEndings{
        {"calf", "calves"},     {"child", "children"},  {"foot", "feet"},     {"hoof", "hooves"},
        {"knife", "knives"},    {"leaf", "leaves"},     {"loaf", "loaves"},   {"mouse", "mice"},
        {"person", "people"},   {"potato", "potatoes"}, {"scarf", "scarves"}, {"shelf", "shelves"},
        {"snowman", "snowmen"}, {"tomato", "tomatoes"}, {"tooth", "teeth"},   {"wolf", "wolves"}};
    for (const auto& [singular, plural] : irregularEndings) {
        if (name.ends_with(singular)) {
            return name.substr(0, name.size() - singular.size()).append(plural);
        }
    }
    if (name == "goose" || name.ends_with(" goose")) {
        return name.substr(0, name.size() - 4) + "eese";
    }
    if (endsWithAny(name, {"bison", "cattle", "craft", "deer", "fish", "moose", "salmon", "sheep", "trout"})) {
        return name;
    }
    if (endsWithAny(name, {"ss", "us", "x", "z", "ch", "sh"})) {
        return name + "es";
    }
    if (name.size() > 1 && name.back() == 'y' && !isVowel(name[name.size() - 2])) {
        return name.substr(0, name.size() - 1) + "ies";
    }
    return name.empty() || name.ends_with('s') ? name : name + "s";
}

const char* articleFor(const std::string& name)
{
    const std::string word = lowerCase(name);
    if (startsWithAny(word, {"eu", "ewe", "one ", "one-", "uku", "uni", "uri", "use", "ute", "uti"})) {
        return "a";
    }
    return (!word.empty() && isVowel(word.front())) || startsWithAny(word, {"hour", "mp3", "suv"}) ? "an" : "a";
}

bool isArticle(std::string_view word)
{
    return word == "a" || word == "an" || word == "the";
}

bool isFramingNoun(std::string_view word)
{
    static const std::set<std::string_view> nouns{"bunch", "close", "couple", "flock", "front", "group",   "herd",
                                                  "image", "lot",   "middle", "pair",  "photo", "picture", "piece",
                                                  "pile",  "row",   "side",   "slice", "top",   "up",      "view"};
    return nouns.contains(word);
}

std::string_view colourOf(std::string_view word)
{
    static const std::set<std::string_view> colours{"black",  "blue", "brown",  "gray", "green", "orange", "pink",
                                                    "purple", "red",  "silver", "tan",  "white", "yellow"};
    const auto found = colours.find(word == "grey" ? "gray" : word);
    return found == colours.end() ? std::string_view() : *found;
}

bool isDetail(std::string_view word)
{
    static const std::set<std::string_view> materialsAndCounts{"brick",  "leather", "metal", "plastic", "stone",
                                                               "wooden", "two",     "three", "four",    "five"};
    return !colourOf(word).empty() || materialsAndCounts.contains(word);
}

Gender genderOf(std::string_view word)
{
    static const std::set<std::string_view> female{"woman", "women",  "girl",   "girls",
                                                   "lady",  "ladies", "female", "her"};
    static const std::set<std::string_view> male{"man", "men", "boy", "boys", "guy", "guys", "male", "his"};
    if (female.contains(word)) {
        return Gender::Female;
    }
    return male.contains(word) ? Gender::Male : Gender::None;
}

} // namespace cnm::inline text
