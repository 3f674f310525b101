#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// The little English that copying names and judging captions need.
namespace cnm::inline text {

/// Of a name's last word. A name that is plural already, or has no plural, stays as it is.
std::string pluralOf(const std::string& name);

/// "a" or "an".
const char* articleFor(const std::string& name);

bool isArticle(std::string_view word);

/// Such as "group" or "picture", which leave it to the next noun to say what is there.
bool isFramingNoun(std::string_view word);

/// One spelling for "grey" and "gray"; empty for a word that is no colour.
std::string_view colourOf(std::string_view word);

/// A colour, a material or a count: what a photo can bear out or belie.
bool isDetail(std::string_view word);

enum class Gender : uint8_t { None, Female, Male };

Gender genderOf(std::string_view word);

} // namespace cnm::inline text
