#pragma once

#include "metrics/captions/caption_scores.h"
#include "metrics/tally.h"
#include "text/tagger.h"
#include "trace/region.h"

#include <set>

namespace cnm::inline metrics {

struct PartOfSpeech {
    const char* name;
    const char* tagPrefix;
};

/// Those of the paper's Table 2.
inline constexpr std::array recalledParts{PartOfSpeech{"nouns", "NN"}, PartOfSpeech{"adjectives", "JJ"},
                                          PartOfSpeech{"verbs", "VB"}, PartOfSpeech{"prepositions", "IN"},
                                          PartOfSpeech{"quantifiers", "CD"}};

struct TaggedScores {
    /// The references' words of each part of speech that also occur in the candidate.
    std::array<Tally, recalledParts.size()> recalls;
    /// Candidates whose last word is not a noun, adjective, verb, number, adverb or particle, or is a form of "be".
    Tally endsOnFunctionWord;
    Tally unsupportedNouns;
    Tally withColour;       ///< Captions.
    Tally supportedColours; ///< Their colours that a reference has too.
    Tally supportedGenders; ///< Words such as "man" or "her" whose gender a reference gives too.
};

/// The candidate's nouns that no reference has, in the singular, the plural or by another name of their object class.
/// Unlike CHAIR, this also sees invented settings, such as "in a field".
Tally unsupportedNouns(const Words& candidate, const Words& tags, const std::vector<Words>& references);

/// Whether a reference has this word, or another spelling of this colour.
bool hasDetail(const std::vector<Words>& references, const std::string& word);
/// Whether a reference has a word of this word's gender.
bool hasGenderOf(const std::vector<Words>& references, const std::string& word);

/// Whether the caption has one of these words, or its plural.
bool namesSubject(const Words& caption, const Words& namesOfSubject);

TaggedScores scoreWithTags(const CaptionSet& captions, const Tagger& tagger);

/// CHAIR (Rohrbach et al. 2018), with our own word list. An object is invented if neither the image's boxes nor its
/// references have its class.
struct Hallucination {
    Tally mentions;
    Tally captions;
};

using ObjectClasses = std::set<int64_t>;

ObjectClasses classesOf(const std::vector<Region>& objects);

/// `annotated` has the classes of each image's boxes.
Hallucination scoreHallucination(const CaptionSet& captions, const std::vector<ObjectClasses>& annotated);

} // namespace cnm::inline metrics
