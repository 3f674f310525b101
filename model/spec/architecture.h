#pragma once

#include "trace/module.h"

#include <span>

namespace cnm::inline spec {

/// A single module is the paper's Module/O, A or R: it has no FUNCTION module and no controller.
enum class ModuleChoice : uint8_t { Object, Attribute, Relation, All };

/// How the modules are weighed: the paper's Col/S, Col/H and Col/1.
enum class Fusion : uint8_t { Soft, Hard, Ones };

/// The shape of a captioner. Symbols are the paper's; it uses 1000 for the widths and 512 for attention.
struct Architecture {
    ModuleChoice modules = ModuleChoice::All;
    Fusion fusion = Fusion::Soft;
    bool dictionary = false;  ///< SGAE's.
    int dictionarySize = 512; ///< K, its entries.
    bool rawRegions = false;  ///< The modules read bare features, as in the paper. Their width is then d_r.
    int layers = 1;           ///< M, the stacked decoders.
    int regionWidth = 256;    ///< d_r: a region's features, label and box, mapped to one vector.
    int moduleWidth = 256;    ///< d_v
    int hiddenWidth = 256;    ///< d_c: both LSTMs and the word embedding.
    int controllerWidth = 64; ///< LSTM_C
    int attentionWidth = 96;
    int relationHeads = 8;
    bool relationResidual = false;    ///< Adds a region to its self-attention, as the authors' code does.
    bool controllerReadsWord = false; ///< Adds LSTM1's output to Eq. 8, which otherwise lacks the previous word.
    double wholePictureShare = 0;     ///< Extra weight of region 0 in the pooled means; 0 is the paper's plain mean.
    int frequentWords = 1280;         ///< The rest share one output and a second softmax, which training seldom needs.
    std::string decoder = "cnm"; ///< A row of decoderTypes(). The others have no modules, and hiddenWidth throughout.
    int attentionHeads = 8;      ///< For AoA, like the next.
    int refinerLayers = 1;
    int nameSlots = 0;         ///< The names on offer for each photo, which OBJECT may copy.
    bool pairGeometry = false; ///< RELATION's self-attention also reads how each two boxes lie.
    bool pooledMeans = true;   ///< Without them, the photo reaches the decoder only through attention.
    bool describes = false;    ///< It can be told which region the caption is about.
    int habitWidth = 0; ///< Of the LSTM beside which words are read from regions; 0 for the paper's output layer.

    /// Rows of moduleTypes() that join the paper's four, each with the beginnings of the tags that it takes from them.
    std::map<std::string, std::vector<std::string>> extraModules;

    [[nodiscard]] bool hasModules() const { return decoder == "cnm"; }
    [[nodiscard]] bool hasFunctionModule() const { return hasModules() && modules == ModuleChoice::All; }
    [[nodiscard]] bool hasController() const { return hasFunctionModule() && fusion != Fusion::Ones; }
    [[nodiscard]] bool readsWords() const { return habitWidth > 0; }

    /// The order of the controller's outputs, and of every tensor that is by module. FUNCTION is the last.
    [[nodiscard]] std::vector<Module> moduleOrder() const;

    [[nodiscard]] int64_t placeOf(Module module) const;

    /// Those that the model has, and that look at regions.
    [[nodiscard]] std::vector<Module> visualModules() const;

    void fields(const auto& visit)
    {
        constexpr int widest = 8192;
        visit("modules", modules, std::array{"object", "attribute", "relation", "all"});
        visit("fusion", fusion, std::array{"soft", "hard", "ones"});
        visit("dictionary", dictionary);
        visit("dictionary_size", dictionarySize, 1, 100'000);
        visit("raw_regions", rawRegions);
        visit("layers", layers, 1, 8);
        visit("region_width", regionWidth, 1, widest);
        visit("module_width", moduleWidth, 1, widest);
        visit("hidden_width", hiddenWidth, 1, widest);
        visit("controller_width", controllerWidth, 1, widest);
        visit("attention_width", attentionWidth, 1, widest);
        visit("relation_heads", relationHeads, 1, 64);
        visit("relation_residual", relationResidual);
        visit("controller_reads_word", controllerReadsWord);
        visit("whole_picture_share", wholePictureShare, 0, 0.9);
        visit("frequent_words", frequentWords, 2, 1'000'000);
        visit("decoder", decoder);
        visit("attention_heads", attentionHeads, 1, 64);
        visit("refiner_layers", refinerLayers, 0, 12);
        visit("name_slots", nameSlots, 0, 32);
        visit("pair_geometry", pairGeometry);
        visit("pooled_means", pooledMeans);
        visit("describes", describes);
        visit("habit_width", habitWidth, 0, widest);
        visit("extra_modules", extraModules);
    }
};

/// A model's defaults for the search.
struct SearchSettings {
    int maxWords = 20;
    double wordBonus = 0; ///< Added to a caption's log-probability for each word, since beams favour short captions.
    bool strictEndings = false; ///< Forbids padding such as "on it" or "cars and cars", which CIDEr-D rewards.
    double nameBonus = 0;       ///< For copying a name, times its worth: COCO's writers say "bird" for a toucan.

    /// The rest are for a model that reads its words from regions.
    double leastMatch = 0;     ///< In standard deviations: what a noun or an adjective should reach.
    double unseenCharge = 0;   ///< For each deviation that it stays below that.
    double explainedShare = 0; ///< How much of a noun's match is put down to a similar thing that was named before.
    double colourBonus = 0;    ///< For a caption's first colour, if that matches well.
    double stopPrice = 0; ///< Where a relation could follow a noun, the caption may end at this price; 0 for never.

    void fields(const auto& visit)
    {
        visit("max_words", maxWords, 1, 40);
        visit("word_bonus", wordBonus, -5, 5);
        visit("strict_endings", strictEndings);
        visit("name_bonus", nameBonus, 0, 20);
        visit("least_match", leastMatch, 0, 10);
        visit("unseen_charge", unseenCharge, 0, 20);
        visit("explained_share", explainedShare, 0, 3);
        visit("colour_bonus", colourBonus, 0, 20);
        visit("stop_price", stopPrice, 0, 20);
    }
};

inline constexpr int defaultBeamWidth = 5;
inline constexpr int maxBeamWidth = 64;
inline constexpr std::array offeredBeamWidths{1, 2, 3, 5, 8};
inline constexpr int maxGridSide = 16;

} // namespace cnm::inline spec
