#include "net/naming/name_offers.h"

#include "net/naming/name_matches.h"

namespace cnm {
namespace {

constexpr float leastRegionShare = 0.2F;
/// For a required name, which the user vouches for.
constexpr float vouchedShare = 0.5F;
/// The novelty at which a name has half its worth. "Tabby" has less, and "whale shark" more.
constexpr float halfWorthNovelty = 4;

struct Offer {
    NameSlot slot;
    std::optional<int64_t> name; ///< In the lexicon.
    float novelty = 0;
    bool isVouched = false;
};

/// The choice of names for one photo.
class Offers {
public:
    Offers(const Lexicon& lexicon, std::vector<NameMatches> regions, int subject, size_t slots)
        : m_lexicon(lexicon), m_regions(std::move(regions)), m_offers(slots),
          m_lead(subject >= 0
                     ? subject
                     : static_cast<int>(std::ranges::find_if(m_regions, &NameMatches::exists) - m_regions.begin()))
    {
    }

    [[nodiscard]] const std::vector<Offer>& all() const { return m_offers; }

    void addBestMatches()
    {
        if (m_lead >= std::ssize(m_regions) || !m_regions[m_lead].exists()) {
            return;
        }
        const size_t ofLead = (m_offers.size() + 1) / 2;
        for (size_t slot = 0; const int64_t name : m_regions[m_lead].bestFew(ofLead)) {
            m_offers[slot++] = offerOf(name, m_lead);
        }
        std::multimap<float, int, std::greater<>> surestFirst;
        for (int region = 0; const NameMatches& matches : m_regions) {
            const float share = matches.shareOf(matches.best());
            if (share >= (m_lexicon.isOwn(matches.best()) ? leastOwnShare : leastRegionShare)) {
                surestFirst.emplace(share, region);
            }
            ++region;
        }
        size_t slot = ofLead;
        for (const auto& [share, region] : surestFirst) {
            const std::optional name = m_regions[region].best();
            if (slot < m_offers.size() && std::ranges::find(m_offers, name, &Offer::name) == m_offers.end()) {
                m_offers[slot++] = offerOf(*name, region);
            }
        }
    }

    /// In the last slots, whose own names matter least.
    void addRequired(const Words& required, const Vocabulary& known)
    {
        const auto spelling = [](const Offer& offer) { return tokenise(offer.slot.offer.text); };
        std::vector<Words> wanted = tokeniseAll(required);
        auto free = m_offers.rbegin();
        for (size_t index = 0; index < required.size(); ++index) {
            if (std::ranges::find(m_offers, wanted[index], spelling) != m_offers.end() ||
                known.id(joinWords(wanted[index])) != Vocabulary::unknown) {
                continue;
            }
            free = std::find_if(free, m_offers.rend(),
                                [&](const Offer& other) { return std::ranges::count(wanted, spelling(other)) == 0; });
            if (free == m_offers.rend()) {
                throw Error("this model has too few slots for so many required names");
            }
            Offer offer{{{required[index], 0, m_lead < std::ssize(m_regions) ? m_lead : 0, true}}};
            offer.isVouched = true;
            if (const auto name = m_lexicon.find(required[index])) {
                offer.name = name;
                offer.slot.offer.score = m_regions[offer.slot.offer.region].shareOf(*name);
            }
            *free = offer;
        }
    }

    /// Writes this photo's rows of the model's tensors.
    void describeTo(const NameBatch& batch, int64_t photo) const
    {
        auto shares = batch.shares.accessor<float, 3>()[photo];
        for (int64_t slot = 0; const Offer& offer : m_offers) {
            const float least = offer.isVouched ? vouchedShare : 0;
            const int64_t name = offer.name.value_or(-1);
            float best = least;
            for (int64_t region = 0; region < std::ssize(m_regions); ++region) {
                shares[region][slot] = std::max(least, name < 0 ? 0 : m_regions[region].shareOf(name));
                best = std::max(best, shares[region][slot]);
            }
            const float lead = m_lead < std::ssize(m_regions) ? shares[m_lead][slot] : least;
            const std::array<float, NameBatch::confidenceWidth> confidence{
                (3 * lead) - 1, (std::log(lead + 1e-4F) / 3) + 1, (3 * best) - 1, offer.novelty / 4,
                2 * offer.slot.worth};
            std::ranges::copy(confidence, batch.confidences.accessor<float, 3>()[photo][slot++].data());
        }
    }

private:
    [[nodiscard]] Offer offerOf(int64_t name, int region) const
    {
        const NameMatches& matches = m_regions[region];
        const float share = matches.shareOf(name);
        const float novelty = matches.noveltyOf(name);
        float worth = 0;
        if (m_lexicon.isOwn(name)) {
            worth = std::min(1.0F, 2 * share);
        } else if (region == m_lead && name == matches.best()) {
            worth = std::min(1.0F, 2 * share) / (1 + std::exp(halfWorthNovelty - novelty));
        }
        return {{{m_lexicon.names()[name], share, region, m_lexicon.isOwn(name)}, worth}, name, novelty};
    }

    const Lexicon& m_lexicon;
    std::vector<NameMatches> m_regions;
    std::vector<Offer> m_offers;
    int m_lead; ///< Past the regions if none can be read.
};

NameBatch emptyNames(int64_t photos, int64_t regions, int64_t slots)
{
    const int64_t forms = PhotoVocabulary::formsOfName * slots;
    return {.confidences = at::zeros({photos, slots, NameBatch::confidenceWidth}),
            .shares = at::zeros({photos, regions, slots}),
            .isOpen = at::zeros({photos, forms}),
            .replaced = at::full({photos, forms}, Vocabulary::unknown, at::kLong),
            .heads = at::full({photos, forms}, Vocabulary::unknown, at::kLong)};
}

void describeForms(const PhotoVocabulary& vocabulary, const Vocabulary& known, const NameBatch& batch, int64_t photo)
{
    for (int64_t form = 0; form < batch.isOpen.size(1); ++form) {
        if (const Words& words = vocabulary.wordsOf(known.size() + form); !words.empty()) {
            batch.isOpen.accessor<float, 2>()[photo][form] = 1;
            batch.replaced.accessor<int64_t, 2>()[photo][form] = known.id(joinWords(words));
            batch.heads.accessor<int64_t, 2>()[photo][form] = known.id(words.back());
        }
    }
}

} // namespace

std::vector<NamesOnOffer> offerNames(RegionBatch& batch, const Naming& naming, std::span<const NameWishes> wishes)
{
    const int64_t photos = batch.visible.size(0);
    const int64_t regions = batch.visible.size(1);
    if (naming.slots == 0) {
        return std::vector<NamesOnOffer>(photos, {PhotoVocabulary(*naming.known)});
    }
    const Lexicon& lexicon = naming.lexicon != nullptr ? *naming.lexicon : *Lexicon::shipped();
    const Tensor features = batch.features.detach().cpu().flatten(0, 1);
    const Tensor rows = (batch.visible.flatten() * features.abs().amax(1)).nonzero().squeeze(1);
    const Tensor logShares = rows.numel() > 0 ? lexicon.logShares(features.index_select(0, rows)) : Tensor();
    std::vector matches(photos, std::vector<NameMatches>(regions));
    for (int64_t index = 0; const int64_t row : toVector<int64_t>(rows)) {
        matches[row / regions][row % regions] = {lexicon, logShares, index++};
    }

    batch.names = emptyNames(photos, regions, naming.slots);
    std::vector<NamesOnOffer> result;
    std::vector<int64_t> offered;
    for (int64_t photo = 0; photo < photos; ++photo) {
        Offers offers(lexicon, matches[photo], batch.subjectOf(photo), naming.slots);
        if (wishes.empty() || !wishes[photo].onlyThose) {
            offers.addBestMatches();
        }
        offers.addRequired(wishes.empty() ? Words() : wishes[photo].required, *naming.known);
        offers.describeTo(batch.names, photo);
        Words texts;
        std::vector<NameSlot> slots;
        for (const Offer& offer : offers.all()) {
            texts.push_back(offer.slot.offer.text);
            slots.push_back(offer.slot);
            offered.push_back(offer.name.value_or(-1));
        }
        result.push_back({PhotoVocabulary(*naming.known, texts), slots});
        describeForms(result.back().vocabulary, *naming.known, batch.names, photo);
        const std::span classes(batch.classes.accessor<int64_t, 2>()[photo].data(), regions);
        for (size_t region = 0; const NameMatches& match : matches[photo]) {
            classes[region] *= match.exists() && match.disputes(classes[region]) ? 0 : 1;
            ++region;
        }
    }
    const Tensor names = toTensor(offered);
    batch.names.meanings =
        (lexicon.meaningsOf(names.clamp_min(0)) * names.ge(0).unsqueeze(1)).view({photos, naming.slots, -1});
    return result;
}

} // namespace cnm
