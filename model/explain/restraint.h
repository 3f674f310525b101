#pragma once

#include "explain/edited_decoder.h"

namespace cnm::inline explain {

/// Keeps a search to what the regions show, for a model that reads its words from them. It charges for a noun or an
/// adjective that matches poorly and for a thing that was named before, and pays for one colour that matches well. It
/// also lets the caption end after any noun that a relation could follow, the more cheaply the less is left to say.
class Restraint {
public:
    /// The model must have a reader. The first two must outlive this.
    Restraint(const Model& model, const EditedDecoder& decoder, const std::vector<CaptionTask>& tasks);

    /// [rows, vocabulary + forms], after the decoder has taken `step` with the other two.
    Tensor chargesFor(const EditedDecoder::Step& step, const Tensor& parents, const Tensor& previousWords);

private:
    /// Of a tensor that is by photo.
    [[nodiscard]] Tensor byRow(const Tensor& byPhoto) const;
    /// Adds each row's previous word to what it has said.
    void hear(const Tensor& parents, const Tensor& previous);
    /// [rows, words]: the part of each word's match that comes from resembling the row's noun. A ruler also matches
    /// "measuring stick", but that is no second thing.
    [[nodiscard]] Tensor matchesExplainedBy(const Tensor& nouns) const;

    const WordReader& m_reader;
    const EditedDecoder& m_decoder;
    SearchSettings m_settings;
    WordId m_of;
    WordId m_a;

    Tensor m_matches;     ///< [photos, 1, regions, words]
    Tensor m_bestMatches; ///< [photos, words], like the rest.
    Tensor m_bestRegions;
    Tensor m_kinds;
    Tensor m_things;
    Tensor m_uncounted;
    Tensor m_worths;         ///< As in NameSlot, and 0 for the model's own words.
    Tensor m_takesNoArticle; ///< True for the plural of a name, and a name that is not counted.
    Tensor m_needsArticle;   ///< True for the other names.
    Tensor m_textLengths;    ///< Of each word's direction without the regions' deviations.

    Tensor m_bestOfPhoto; ///< [photos, 1], like the next.
    Tensor m_hasSecondThing;

    Tensor m_saidThings; ///< [rows, vocabulary]: above 0 for a thing that has ended a phrase.
    Tensor m_explained;  ///< [rows, words]
    Tensor m_lastWord;   ///< [rows, 1], like the rest.
    Tensor m_endsOnNoun;
    Tensor m_followsArticle; ///< Only adjectives have come since "a".
    Tensor m_unsaid;         ///< By how much the photo's best noun matches better than any so far.
    Tensor m_novelty;        ///< The highest worth of a name so far.
    Tensor m_hasPhrase;      ///< A noun phrase has ended.
    Tensor m_hasColour;
};

} // namespace cnm::inline explain
