#pragma once

#include "trace/module.h"

#include <algorithm>

namespace cnm::inline text {

/// The module that should speak a word of this Penn tag (the paper's section 3.2.3): nouns, adjectives, then verbs,
/// prepositions and numbers. Particles ("up") count as prepositions, as in the authors' code.
constexpr Module moduleForTag(std::string_view tag)
{
    constexpr auto byPrefix = std::to_array<std::pair<std::string_view, Module>>({{"NN", Module::Object},
                                                                                  {"JJ", Module::Attribute},
                                                                                  {"VB", Module::Relation},
                                                                                  {"IN", Module::Relation},
                                                                                  {"RP", Module::Relation},
                                                                                  {"CD", Module::Relation}});
    const auto* found = std::ranges::find(byPrefix, tag.substr(0, 2), [](const auto& entry) { return entry.first; });
    return found == byPrefix.end() ? Module::Function : found->second;
}

} // namespace cnm::inline text
