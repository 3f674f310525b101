#pragma once

#include "explain/captioning.h"
#include "search/search.h"

namespace cnm::inline explain {

/// The edits' prefix with each name on offer as one entry. It stays as it is if other edits count its words.
Words prefixOf(const Edits& edits, const PhotoVocabulary& vocabulary);

/// The edits and the names' bonuses, in the ids of the photo's vocabulary.
SearchRequest requestOf(const CaptionTask& task, const NamesOnOffer& names, const Vocabulary& known, double nameBonus);

/// Begins a caption about a region with the region's name, unless the edits decide how it begins. Training describes
/// only COCO's objects, so the model would take grass for one of them.
void beginWithSubject(const std::string& subject, const Edits& edits, const PhotoVocabulary& vocabulary,
                      SearchRequest& request);

/// Throws Error unless the model can write the required words, and no ban or layout rules them out.
void requireWritable(const Edits& edits, const Model& model);

} // namespace cnm::inline explain
