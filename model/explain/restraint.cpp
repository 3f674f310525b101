#include "explain/restraint.h"

#include "captioner/output/own_photo.h"
#include "tensor/device.h"

namespace cnm::inline explain {
namespace {

constexpr double faultCharge = 10;
constexpr double priceOfUnnamedThing = 4;
constexpr double discountAfterNovelName = 0.7;
/// In standard deviations above the least match.
constexpr double leadForWholeBonus = 1.5;

Tensor isKind(const Tensor& kinds, WordKind kind)
{
    return kinds.eq(static_cast<int>(kind));
}

/// [photos, words]
Tensor worthsOf(const std::vector<NamesOnOffer>& photos)
{
    const Tensor worths = at::zeros({std::ssize(photos), photos.front().vocabulary.size()});
    for (int64_t photo = 0; const NamesOnOffer& names : photos) {
        auto row = worths.accessor<float, 2>()[photo++];
        for (WordId name = names.vocabulary.size() - 1; names.vocabulary.isName(name); --name) {
            row[name] = names.slots[names.vocabulary.slotOf(name)].worth;
        }
    }
    return worths;
}

/// How many visible boxes of each class are larger than this share of the photo.
std::map<std::string, int> boxCountsOf(const CaptionTask& task, float leastArea)
{
    std::map<std::string, int> counts;
    for (int index = 0; const Region& region : task.photo.regions) {
        if (!task.edits.hiddenRegions.contains(index++) && !region.label.empty() && region.box.area() > leastArea) {
            ++counts[region.label];
        }
    }
    return counts;
}

/// [photos, 1]: true where the detector found two kinds of thing that are large enough to speak of.
Tensor haveSecondThings(const std::vector<CaptionTask>& tasks)
{
    constexpr float leastArea = 0.03F;
    std::vector<int64_t> kinds;
    std::ranges::transform(tasks, std::back_inserter(kinds),
                           [](const CaptionTask& task) { return std::ssize(boxCountsOf(task, leastArea)); });
    return toTensor(kinds, {-1, 1}).gt(1);
}

/// [photos, words]: 1 for a count that is higher than any class has boxes. A region's vector cannot count.
Tensor uncountedOf(const std::vector<CaptionTask>& tasks, const Vocabulary& vocabulary, int64_t wordCount)
{
    const Tensor uncounted = at::zeros({std::ssize(tasks), wordCount});
    for (int64_t photo = 0; const CaptionTask& task : tasks) {
        auto row = uncounted.accessor<float, 2>()[photo++];
        const auto counts = boxCountsOf(task, 0);
        for (int count = 2; const WordId word : vocabulary.ids({"two", "three", "four", "five"})) {
            row[word] = std::ranges::any_of(counts, [&](const auto& entry) { return entry.second >= count; }) ? 0 : 1;
            ++count;
        }
        // A plural is a weaker claim, which the detector misses for things that it has no class for.
        for (WordId plural = vocabulary.size() + 1; plural < wordCount; plural += PhotoVocabulary::formsOfName) {
            row[plural] = row[vocabulary.id("two")] / 2;
        }
    }
    return uncounted;
}

} // namespace

Restraint::Restraint(const Model& model, const EditedDecoder& decoder, const std::vector<CaptionTask>& tasks)
    : m_reader(*model.captioner.reader()), m_decoder(decoder), m_settings(model.settings.search),
      m_of(model.vocabulary.id("of")), m_a(model.vocabulary.id("a"))
{
    const ReaderState& state = decoder.readerState();
    const WordMeanings& meanings = m_reader.meanings();
    const int64_t photos = state.regions.size(0);
    const int64_t regions = state.regions.size(2);
    m_matches =
        m_reader.matchesOf(state.regions.flatten(0, 2), state, decoder.photoOfRow().repeat_interleave(regions, 0))
            .view({photos, 1, regions, -1});
    std::tie(m_bestMatches, m_bestRegions) = m_matches.squeeze(1).max(1);
    const auto textLengthsOf = [&](const Tensor& directions) {
        return (directions.square().matmul(meanings.deviations.pow(-2)) + 1e-12).sqrt();
    };
    m_kinds = meanings.kinds.expand({photos, -1});
    // A colour is said once too, or the search would write "white and white".
    m_things = meanings.things
                   .where(isKind(meanings.kinds, WordKind::Colour).logical_not(),
                          at::arange(m_kinds.size(1), m_kinds.options()))
                   .expand({photos, -1});
    m_takesNoArticle = m_needsArticle = m_kinds.lt(0);
    m_textLengths = textLengthsOf(meanings.directions).expand({photos, -1});
    if (const NameBatch& names = state.names; names.heads.defined()) {
        // A name of the user's that has no text vector cannot be judged.
        const Tensor ofNames = state.nameDirections.abs().amax(2).sign() * static_cast<int>(WordKind::Noun);
        const Tensor ofHeads = m_things.gather(1, names.heads);
        m_kinds = at::cat(
            {m_kinds, ofNames.where(names.replaced.eq(Vocabulary::unknown), m_kinds.gather(1, names.replaced))}, 1);
        m_things = at::cat({m_things, ofHeads.where(ofHeads.gt(0), meanings.thingsLike(state.nameDirections))}, 1);
        // The model knows when its own mass nouns may follow "a", as in "a snow covered hill".
        const Tensor isNewMass = names.numbers.eq(2) * names.replaced.eq(Vocabulary::unknown);
        m_takesNoArticle = at::cat({m_takesNoArticle, isNewMass.logical_or(names.numbers.eq(1))}, 1);
        m_needsArticle = at::cat({m_needsArticle, names.numbers.eq(0)}, 1);
        m_textLengths = at::cat({m_textLengths, textLengthsOf(state.nameDirections)}, 1);
    }
    m_things = m_things.to(at::kLong);
    m_unsaid = m_bestOfPhoto = (m_bestMatches * isKind(m_kinds, WordKind::Noun)).amax(1, true);
    m_worths = toDevice(worthsOf(decoder.names()), m_matches.device());
    m_hasSecondThing = toDevice(haveSecondThings(tasks), m_matches.device());
    m_uncounted = toDevice(uncountedOf(tasks, model.vocabulary, m_kinds.size(1)), m_matches.device());
    m_novelty = at::zeros_like(m_unsaid);
    m_saidThings = m_matches.new_zeros({photos, meanings.things.size(0)});
    m_explained = at::zeros_like(m_bestMatches);
    m_lastWord = m_things.new_zeros({photos, 1});
    m_endsOnNoun = m_followsArticle = m_hasPhrase = m_hasColour = m_lastWord.gt(0);
}

Tensor Restraint::byRow(const Tensor& byPhoto) const
{
    return byPhoto.index_select(0, m_decoder.photoOfRow());
}

Tensor Restraint::matchesExplainedBy(const Tensor& nouns) const
{
    const ReaderState& state = m_decoder.readerState();
    const Tensor& photoOfRow = m_decoder.photoOfRow();
    const WordMeanings& meanings = m_reader.meanings();
    const Tensor directions = rowsOfWords(nouns.squeeze(1), meanings.directions, state.nameDirections, photoOfRow);
    const Tensor lengths = byRow(m_textLengths);
    const Tensor likeness =
        m_reader.matchesOf(directions / meanings.deviations.square() / lengths.gather(1, nouns), state, photoOfRow) /
        lengths;
    const Tensor byRegion = timesOwnPhoto(directions.unsqueeze(1), state.regions.mT(), photoOfRow).squeeze(1);
    return likeness.relu_() * byRegion.relu().gather(1, byRow(m_bestRegions));
}

void Restraint::hear(const Tensor& parents, const Tensor& previous)
{
    for (Tensor* ofRows : {&m_saidThings, &m_explained, &m_lastWord, &m_endsOnNoun, &m_followsArticle, &m_unsaid,
                           &m_novelty, &m_hasPhrase, &m_hasColour}) {
        *ofRows = ofRows->index_select(0, parents);
    }
    const auto ofWords = [&](const Tensor& byPhoto, const Tensor& words) {
        return byPhoto.take(words.add(m_decoder.photoOfRow().unsqueeze(1), byPhoto.size(1)));
    };
    const Tensor kind = ofWords(m_kinds, previous);
    const Tensor isNoun = isKind(kind, WordKind::Noun);
    // Neither "tennis" in "a tennis ball" nor "cup" in "a cup of coffee" has named the thing yet.
    const Tensor endsPhrase = m_endsOnNoun * isNoun.logical_not() * previous.ne(m_of);
    const Tensor thing = ofWords(m_things, m_lastWord);
    m_saidThings.scatter_add_(1, thing, (endsPhrase * thing.gt(0)).to(at::kFloat));
    const Tensor isColour = isKind(kind, WordKind::Colour);
    m_saidThings.scatter_add_(1, ofWords(m_things, previous),
                              (isColour * ofWords(m_things, previous).gt(0)).to(at::kFloat));
    m_explained = m_explained.maximum(matchesExplainedBy(m_lastWord * endsPhrase));
    m_unsaid = m_unsaid.minimum(byRow(m_bestOfPhoto) - (ofWords(m_bestMatches, previous) * isNoun));
    m_novelty = m_novelty.maximum(ofWords(m_worths, previous));
    m_hasPhrase = m_hasPhrase.logical_or(endsPhrase);
    m_lastWord = previous;
    m_endsOnNoun = isNoun;
    m_followsArticle = previous.eq(m_a).logical_or(m_followsArticle * kind.gt(static_cast<int>(WordKind::Noun)));
    m_hasColour = m_hasColour.logical_or(isColour);
}

Tensor Restraint::chargesFor(const EditedDecoder::Step& step, const Tensor& parents, const Tensor& previousWords)
{
    hear(parents, previousWords.unsqueeze(1));
    const LayerStep& layer = step.layers.back();
    const Tensor looks = (layer.attended.weights * layer.moduleWeights.slice(1, 0, -1).unsqueeze(2)).sum(1, true);
    const Tensor attended =
        timesOwnPhoto(looks / (looks.sum(2, true) + 1e-9), m_matches, m_decoder.photoOfRow()).squeeze(1);
    // A thing that is elsewhere in the photo is still there, but a colour that is elsewhere is another thing's.
    const Tensor kinds = byRow(m_kinds);
    const Tensor isNoun = isKind(kinds, WordKind::Noun);
    const Tensor lead =
        attended.lerp(byRow(m_bestMatches), 0.5).sub_(m_explained, m_settings.explainedShare).where(isNoun, attended) -
        m_settings.leastMatch;

    const Tensor charges = (lead.clamp_max(0) * kinds.gt(0)).mul_(-m_settings.unseenCharge);
    charges.add_(m_saidThings.gather(1, byRow(m_things)), faultCharge);
    charges.add_(byRow(m_takesNoArticle) * m_followsArticle, faultCharge);
    charges.add_(byRow(m_needsArticle) * m_lastWord.eq(Vocabulary::boundary), faultCharge);
    const Tensor bonuses = isKind(kinds, WordKind::Colour) * (m_hasColour.logical_not() * m_settings.colourBonus);
    charges.addcmul_(bonuses, lead.clamp(0, leadForWholeBonus), -1 / leadForWholeBonus);

    charges.add_(byRow(m_uncounted), faultCharge);
    // A name's bonus must not glue it to the noun before, as in "a man accordion".
    charges.add_(byRow(m_worths) * m_endsOnNoun, m_settings.nameBonus);
    // Avoiding a noun must not leave a caption that ends on "a purple".
    charges.narrow(1, Vocabulary::boundary, 1).add_(m_followsArticle, faultCharge);
    if (m_settings.stopPrice > 0) {
        const auto ofWord = [&](WordId word) { return step.logProbabilities.narrow(1, word, 1); };
        const Tensor ofRelation =
            layer.moduleWeights.narrow(1, static_cast<int64_t>(Module::Relation), 1) - ofWord(m_of).exp();
        // Habit knows little of what goes with a thing that the training captions lacked, so ending is cheaper then.
        const Tensor price = ((1 - (m_novelty * discountAfterNovelName)) * m_settings.stopPrice) + m_unsaid +
                             (byRow(m_hasSecondThing) * m_hasPhrase.logical_not() * priceOfUnnamedThing);
        const Tensor relief = (ofRelation.clamp_min(1e-12).log() - price - ofWord(Vocabulary::boundary)).relu();
        charges.narrow(1, Vocabulary::boundary, 1).sub_(relief * m_endsOnNoun);
    }
    return charges;
}

} // namespace cnm::inline explain
