#include "explain/photo_words.h"

#include "tensor/layers/cpu_loops.h"

namespace cnm::inline explain {

std::vector<PhotoWords> PhotoWords::of(const Model& model, const EditedDecoder& decoder,
                                       const std::vector<CaptionTask>& tasks)
{
    const WordReader& reader = *model.captioner.reader();
    const WordMeanings& meanings = reader.meanings();
    const ReaderState& state = decoder.readerState();
    PhotoWords known;
    known.m_deviations = meanings.deviations.cpu();
    known.m_directions = meanings.directions.cpu();
    known.m_kinds = meanings.kinds.cpu();
    known.m_things = meanings.things.cpu();
    const Tensor regions = state.regions.squeeze(1).cpu().contiguous();
    const std::vector<float> bestMatches = toVector<float>(reader.bestNounMatches(state));
    const bool hasNames = state.nameDirections.defined();
    const Tensor nameDirections = hasNames ? state.nameDirections.cpu().contiguous() : Tensor();
    const Tensor thingsAlike = hasNames ? meanings.thingsLike(state.nameDirections).to(at::kCPU, at::kLong) : Tensor();

    std::vector photos(tasks.size(), known);
    for (int64_t index = 0; index < std::ssize(photos); ++index) {
        PhotoWords& photo = photos[index];
        photo.m_regions = regions[index].slice(0, 0, std::ssize(tasks[index].photo.regions));
        photo.m_nameDirections = hasNames ? nameDirections[index] : Tensor();
        photo.m_bestMatch = bestMatches[index];
        const PhotoVocabulary& vocabulary = decoder.names()[index].vocabulary;
        for (WordId name = model.vocabulary.size(); name < vocabulary.size(); ++name) {
            const Words& words = vocabulary.wordsOf(name);
            const WordId replaced = model.vocabulary.id(joinWords(words));
            const float match = std::ranges::max(photo.matchesOf(name));
            // A name of the user's that has no text vector matches nothing, and so cannot be judged.
            const WordKind ofNewName = match != 0 ? WordKind::Noun : WordKind::Other;
            photo.m_nameKinds.push_back(replaced == Vocabulary::unknown ? ofNewName : known.kindOf(replaced));
            const auto thingOfLast = [&](const Words& phrase) {
                return phrase.empty() ? 0 : known.thingOf(model.vocabulary.id(phrase.back()));
            };
            WordId ofHead = thingOfLast(words);
            if (ofHead == 0) {
                ofHead = thingOfLast(tokenise(decoder.names()[index].labelOfOwn(name, tasks[index].photo.regions)));
            }
            photo.m_nameThings.push_back(
                ofHead > 0 ? ofHead : thingsAlike.accessor<int64_t, 2>()[index][name - model.vocabulary.size()]);
            photo.m_bestMatch = std::max(photo.m_bestMatch, photo.kindOf(name) == WordKind::Noun ? match : 0);
        }
    }
    return photos;
}

WordKind PhotoWords::kindOf(WordId word) const
{
    const int64_t form = word - m_kinds.size(0);
    return form >= 0 ? m_nameKinds[form] : static_cast<WordKind>(m_kinds.const_data_ptr<float>()[word]);
}

WordId PhotoWords::thingOf(WordId word) const
{
    if (const int64_t form = word - m_things.size(0); form >= 0) {
        return m_nameThings[form];
    }
    return kindOf(word) == WordKind::Colour ? word : static_cast<WordId>(m_things.const_data_ptr<float>()[word]);
}

const float* PhotoWords::directionOf(WordId word) const
{
    const int64_t form = word - m_directions.size(0);
    const int64_t width = m_directions.size(1);
    return form >= 0 ? m_nameDirections.const_data_ptr<float>() + (form * width)
                     : m_directions.const_data_ptr<float>() + (word * width);
}

std::vector<float> PhotoWords::matchesOf(WordId word) const
{
    const int64_t width = m_regions.size(1);
    const float* direction = directionOf(word);
    std::vector<float> matches(m_regions.size(0));
    for (const float* region = m_regions.const_data_ptr<float>(); float& match : matches) {
        match = loops::dot(region, direction, width);
        region += width;
    }
    return matches;
}

std::vector<float> PhotoWords::meaningOf(WordId word) const
{
    // With the regions' deviations left in, things that merely occur together would be alike.
    std::vector<float> meaning(m_deviations.size(0));
    std::transform(directionOf(word), directionOf(word) + meaning.size(), m_deviations.const_data_ptr<float>(),
                   meaning.begin(), std::divides());
    const float scale = 1 / std::sqrt(loops::dot(meaning.data(), meaning.data(), std::ssize(meaning)) + 1e-12F);
    std::ranges::for_each(meaning, [scale](float& value) { value *= scale; });
    return meaning;
}

} // namespace cnm::inline explain
