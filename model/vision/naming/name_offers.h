#pragma once

#include "text/photo_vocabulary.h"
#include "trace/trace.h"
#include "vision/naming/name_matches.h"
#include "vision/regions/region_batch.h"

#include <span>

namespace cnm::inline vision {

struct NameSlot {
    OfferedName offer; ///< Without a text in an unused slot.
    /// From 0 to 1: how much a caption gains by it. That is high for a sure name of what COCO has no word for.
    float worth = 0;
    LexiconEntry::Use use = LexiconEntry::Use::Counted;
    std::optional<int64_t> name; ///< In the lexicon.
};

/// What one photo's caption may copy.
struct NamesOnOffer {
    PhotoVocabulary vocabulary;
    std::vector<NameSlot> slots;
    std::vector<NameMatches> regions; ///< Empty for a model that copies none.

    /// The detector's label for the box that best shows a name of the user's, or nothing. Only that says that a breed
    /// is a dog.
    [[nodiscard]] std::string labelOfOwn(WordId name, const std::vector<Region>& boxes) const;
};

struct RequiredNames {
    Words required; ///< They get a slot whatever the photo shows, unless the model knows them as a word.
    bool onlyThose = false;
};

struct NamingSetup {
    const Vocabulary* known = nullptr;
    int slots = 0;
    const Lexicon* lexicon = nullptr; ///< Null only if there are no slots.
    at::Device device = at::kCPU;     ///< For the product of regions and names.
};

/// The region that shows this name most clearly, if any does.
std::optional<int> regionShowing(int64_t name, const std::vector<NameMatches>& regions, float leastShare = 0);

/// Offers each photo the names that match its visible regions best: half of the slots go to the whole picture, or to
/// the region that is to be described, and the rest to each other region's best name. Fills `batch.names`, and takes a
/// class that its region's name disputes out of `batch.classes`. `wishes` has an entry for each photo, or none.
std::vector<NamesOnOffer> offerNames(RegionBatch& batch, const NamingSetup& naming,
                                     std::span<const RequiredNames> wishes = {});

} // namespace cnm::inline vision
