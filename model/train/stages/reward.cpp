#include "train/stages/reward.h"

#include "text/english.h"

#include <ranges>

namespace cnm::inline train {
namespace {

/// A name with this share of the match counts as true, though no reference has it.
constexpr float vouchingShare = 0.5F;

int paddingOf(const Words& caption, const Words& tags)
{
    int count = 0;
    for (size_t index = 1; index < caption.size(); ++index) {
        const std::string& word = caption[index];
        const bool isThatIs = caption[index - 1] == "that" && (word == "is" || word == "are");
        const bool isContent = tags[index].starts_with("NN") || tags[index].starts_with("JJ");
        count += isThatIs || (isContent && std::ranges::count(std::span(caption).first(index), word) > 0) ? 1 : 0;
    }
    return count;
}

} // namespace

Reward::Reward(const TrainingSet& set, const SelfCriticalSettings& settings, const Tagger& tagger)
    : m_set(set), m_settings(settings), m_tagger(tagger),
      m_hasSeveral(std::ranges::any_of(
          set.images, [](const TrainingImage& image) { return image.hasFeatures && image.captions.size() > 1; })),
      m_cider(ciderOfSet())
{
}

/// The end of the caption counts as a word, or the reward would pay for dangling endings.
std::vector<Words> Reward::referencesOf(const TrainingImage& image) const
{
    std::vector<Words> references;
    for (const TrainingCaption& caption : image.captions) {
        std::ranges::transform(caption.tokens, std::back_inserter(references.emplace_back()),
                               [this](const Token& token) { return m_set.spellings.text(token.word); });
    }
    return references;
}

CiderD Reward::ciderOfSet() const
{
    std::vector<std::vector<Words>> corpus;
    for (const TrainingImage& image : m_set.images) {
        if (suits(image) && corpus.size() < maxCorpusImages) {
            corpus.push_back(referencesOf(image));
        }
    }
    return CiderD(corpus);
}

double Reward::forTruth(const Words& caption, const std::vector<Words>& references, const TrainingImage& image,
                        const Words& vouched) const
{
    const Words tags = m_tagger.tag(caption);
    std::vector<Words> witnesses = references;
    witnesses.push_back(vouched);
    double reward = (-m_settings.inventionPenalty * unsupportedNouns(caption, tags, witnesses).hits) -
                    (m_settings.paddingPenalty * paddingOf(caption, tags));
    if (image.classes && m_settings.objectPenalty > 0) {
        reward -=
            m_settings.objectPenalty * scoreHallucination({{caption}, {references}}, {*image.classes}).mentions.hits;
    }
    double forDetails = 0;
    for (const std::string& word : std::set(caption.begin(), caption.end())) {
        if (isDetail(word)) {
            forDetails += hasDetail(references, word) ? m_settings.detailReward : -m_settings.detailPenalty;
        } else if (genderOf(word) != Gender::None && !hasGenderOf(references, word)) {
            reward -= m_settings.genderPenalty;
        }
    }
    // At most two details pay, or the caption would become a list of them.
    return reward + std::min(forDetails, 2 * m_settings.detailReward);
}

std::vector<double> Reward::of(const WrittenCaptions& written, const TrainingImage& image) const
{
    const auto references = referencesOf(image);
    const PhotoVocabulary& vocabulary = written.names.vocabulary;
    std::vector<Words> ended;
    std::vector<double> rewards;
    for (const std::vector<WordId>& ids : written.captions) {
        Words vouched;
        double worth = 0;
        for (const WordId id : std::views::filter(ids, [&](WordId word) { return vocabulary.isName(word); })) {
            const NameSlot& slot = written.names.slots[vocabulary.slotOf(id)];
            worth = std::max<double>(worth, slot.worth);
            if (slot.offer.score >= vouchingShare) {
                std::ranges::copy(vocabulary.wordsOf(id), std::back_inserter(vouched));
            }
        }
        Words& caption = ended.emplace_back(singleWords(vocabulary.texts(ids)));
        rewards.push_back(forTruth(caption, references, image, vouched) + (m_settings.nameReward * worth));
        caption.push_back(vocabulary.text(Vocabulary::boundary));
    }
    std::ranges::transform(rewards, m_cider.scores(ended, references), rewards.begin(), std::plus());
    return rewards;
}

} // namespace cnm::inline train
