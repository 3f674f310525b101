#include "vision/naming/name_offers.h"

#include "tensor/workers.h"

namespace cnm::inline vision {
namespace {

constexpr float leastRegionShare = 0.2F;
/// For a required name, which the user vouches for.
constexpr float vouchedShare = 0.5F;
/// The novelty at which a name has half its worth. "Tabby" has less, and "whale shark" more.
constexpr float halfWorthNovelty = 4;

struct Offer {
    NameSlot slot;
    float novelty = 0;
    bool isVouched = false;
};

/// The choice of names for one photo.
class Offers {
public:
    /// `lead` has the first half of the slots. It is the matches of `leadRegion`, or stands in for a hidden one.
    Offers(const Lexicon& lexicon, const std::vector<NameMatches>& regions, NameMatches lead, int leadRegion,
           size_t slots)
        : m_lexicon(lexicon), m_regions(regions), m_lead(std::move(lead)), m_leadRegion(leadRegion), m_offers(slots)
    {
    }

    [[nodiscard]] const std::vector<Offer>& all() const { return m_offers; }

    void addBestMatches()
    {
        if (!m_lead.exists()) {
            return;
        }
        const size_t ofLead = (m_offers.size() + 1) / 2;
        for (size_t slot = 0; const int64_t name : m_lead.bestFew(ofLead)) {
            m_offers[slot++] = offerOf(name, m_lead, homeOf(name));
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
            const int64_t name = m_regions[region].best();
            const auto isOffered = [name](const Offer& offer) { return offer.slot.name == name; };
            if (slot < m_offers.size() && std::ranges::none_of(m_offers, isOffered)) {
                m_offers[slot++] = offerOf(name, m_regions[region], region);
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
            const auto name = m_lexicon.find(required[index]);
            const OfferedName offer{required[index], name ? m_lead.shareOf(*name) : 0, homeOf(name.value_or(0)), true};
            *free = {{offer, 0, name ? m_lexicon.entries()[*name].use : LexiconEntry::Use::Counted, name}, 0, true};
        }
    }

    /// Writes this photo's rows of the model's tensors.
    void describeTo(const NameBatch& batch, int64_t photo) const
    {
        auto shares = batch.shares.accessor<float, 3>()[photo];
        for (int64_t slot = 0; const Offer& offer : m_offers) {
            const float least = offer.isVouched ? vouchedShare : 0;
            const int64_t name = offer.slot.name.value_or(-1);
            float best = least;
            for (int64_t region = 0; region < std::ssize(m_regions); ++region) {
                shares[region][slot] = std::max(least, name < 0 ? 0 : m_regions[region].shareOf(name));
                best = std::max(best, shares[region][slot]);
            }
            const float lead = std::max(least, name < 0 ? 0 : m_lead.shareOf(name));
            const std::array<float, NameBatch::confidenceWidth> confidence{
                (3 * lead) - 1, (std::log(lead + 1e-4F) / 3) + 1, (3 * best) - 1, offer.novelty / 4,
                2 * offer.slot.worth};
            std::ranges::copy(confidence, batch.confidences.accessor<float, 3>()[photo][slot++].data());
        }
    }

private:
    /// The region that a name of the lead's is shown with.
    [[nodiscard]] int homeOf(int64_t name) const
    {
        return m_regions[m_leadRegion].exists() ? m_leadRegion : regionShowing(name, m_regions).value_or(0);
    }

    [[nodiscard]] Offer offerOf(int64_t name, const NameMatches& matches, int region) const
    {
        const float share = matches.shareOf(name);
        const float novelty = matches.noveltyOf(name);
        float worth = 0;
        if (m_lexicon.isOwn(name)) {
            // The user asked for this name, so a sure one is worth more than any of the lexicon's.
            worth = std::min(1.5F, 2 * share);
        } else if (&matches == &m_lead && name == matches.best()) {
            worth = std::min(1.0F, 2 * share) / (1 + std::exp(halfWorthNovelty - novelty));
        }
        const auto& [text, use] = m_lexicon.entries()[name];
        return {{{text, share, region, m_lexicon.isOwn(name)}, worth, use, name}, novelty};
    }

    const Lexicon& m_lexicon;
    const std::vector<NameMatches>& m_regions;
    NameMatches m_lead;
    int m_leadRegion;
    std::vector<Offer> m_offers;
};

NameBatch emptyNames(int64_t photos, int64_t regions, int64_t slots)
{
    const int64_t forms = PhotoVocabulary::formsOfName * slots;
    return {.confidences = at::zeros({photos, slots, NameBatch::confidenceWidth}),
            .shares = at::zeros({photos, regions, slots}),
            .isOpen = at::zeros({photos, forms}),
            .replaced = at::full({photos, forms}, Vocabulary::unknown, at::kLong),
            .heads = at::full({photos, forms}, Vocabulary::unknown, at::kLong),
            .numbers = at::zeros({photos, forms}, at::kLong)};
}

void describeForms(const NamesOnOffer& names, const Vocabulary& known, const NameBatch& batch, int64_t photo)
{
    const PhotoVocabulary& vocabulary = names.vocabulary;
    for (int64_t form = 0; form < batch.isOpen.size(1); ++form) {
        if (const Words& words = vocabulary.wordsOf(known.size() + form); !words.empty()) {
            batch.isOpen.accessor<float, 2>()[photo][form] = 1;
            batch.replaced.accessor<int64_t, 2>()[photo][form] = known.id(joinWords(words));
            batch.heads.accessor<int64_t, 2>()[photo][form] = known.id(words.back());
            const bool isMass = names.slots[vocabulary.slotOf(known.size() + form)].use == LexiconEntry::Use::Mass;
            batch.numbers.accessor<int64_t, 2>()[photo][form] = isMass ? 2 : form % PhotoVocabulary::formsOfName;
        }
    }
}

/// By photo and region. In place of a hidden whole picture stands the mean of the regions that are left.
std::vector<std::vector<NameMatches>> matchesOf(const RegionBatch& batch, const Lexicon& lexicon, at::Device device)
{
    const int64_t regions = batch.visible.size(1);
    const Tensor visible = batch.visible.unsqueeze(2);
    const Tensor seen = batch.features.detach().cpu() * visible;
    seen.select(1, 0).addcmul_(seen.sum(1), 1 - visible.select(1, 0));
    const Tensor features = seen.flatten(0, 1);
    const Tensor rows = features.abs().amax(1).nonzero().squeeze(1);
    const Tensor logShares = rows.numel() > 0 ? lexicon.logShares(features.index_select(0, rows), device) : Tensor();
    std::vector matches(batch.visible.size(0), std::vector<NameMatches>(regions));
    const auto places = toVector<int64_t>(rows);
    onFreeCores(places.size(), [&](size_t row) {
        matches[places[row] / regions][places[row] % regions] = {lexicon, logShares, static_cast<int64_t>(row)};
    });
    return matches;
}

} // namespace

std::string NamesOnOffer::labelOfOwn(WordId name, const std::vector<Region>& boxes) const
{
    const NameSlot& slot = slots[vocabulary.slotOf(name)];
    if (!slot.offer.isOwn || !slot.name) {
        return "";
    }
    std::string label;
    float best = leastOwnShare;
    for (size_t index = 0; const Region& box : boxes) {
        // A person's box also matches whatever they hold or wear.
        if (const float share = regions[index++].shareOf(*slot.name);
            share > best && !box.label.empty() && box.label != "person") {
            best = share;
            label = box.label;
        }
    }
    return label;
}

std::optional<int> regionShowing(int64_t name, const std::vector<NameMatches>& regions, float leastShare)
{
    const auto best =
        std::ranges::max_element(regions, {}, [name](const NameMatches& region) { return region.shareOf(name); });
    return best != regions.end() && best->shareOf(name) > leastShare ? std::optional<int>(best - regions.begin())
                                                                     : std::nullopt;
}

std::vector<NamesOnOffer> offerNames(RegionBatch& batch, const NamingSetup& naming,
                                     std::span<const RequiredNames> wishes)
{
    const int64_t photos = batch.visible.size(0);
    const int64_t regions = batch.visible.size(1);
    if (naming.slots == 0) {
        return std::vector<NamesOnOffer>(photos, {PhotoVocabulary(*naming.known)});
    }
    const Lexicon& lexicon = *naming.lexicon;
    auto matches = matchesOf(batch, lexicon, naming.device);

    batch.names = emptyNames(photos, regions, naming.slots);
    std::vector<NamesOnOffer> result(photos, {PhotoVocabulary(*naming.known)});
    std::vector<int64_t> offered(photos * naming.slots);
    onFreeCores(result.size(), [&](size_t index) {
        const auto photo = static_cast<int64_t>(index);
        const int leadRegion = std::max(0, batch.subjectOf(photo));
        const NameMatches lead = matches[photo][leadRegion];
        if (batch.visible.accessor<float, 2>()[photo][0] == 0) {
            matches[photo].front() = {};
        }
        Offers offers(lexicon, matches[photo], lead, leadRegion, naming.slots);
        if (wishes.empty() || !wishes[photo].onlyThose) {
            offers.addBestMatches();
        }
        offers.addRequired(wishes.empty() ? Words() : wishes[photo].required, *naming.known);
        offers.describeTo(batch.names, photo);
        std::vector<LexiconEntry> entries;
        std::vector<NameSlot> slots;
        for (const Offer& offer : offers.all()) {
            offered[(index * naming.slots) + slots.size()] = offer.slot.name.value_or(-1);
            entries.push_back({offer.slot.offer.text, offer.slot.use});
            slots.push_back(offer.slot);
        }
        result[index] = {PhotoVocabulary(*naming.known, entries), slots, matches[photo]};
        describeForms(result[index], *naming.known, batch.names, photo);
        const std::span classes(batch.classes.accessor<int64_t, 2>()[photo].data(), regions);
        for (size_t region = 0; const NameMatches& match : matches[photo]) {
            classes[region] *= match.exists() && match.disputes(classes[region]) ? 0 : 1;
            ++region;
        }
    });
    const Tensor names = toTensor(offered);
    batch.names.meanings =
        (lexicon.meaningsOf(names.clamp_min(0)) * names.ge(0).unsqueeze(1)).view({photos, naming.slots, -1});
    return result;
}

} // namespace cnm::inline vision
