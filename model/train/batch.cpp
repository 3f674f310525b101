#include "train/batch.h"

#include "base/hash.h"
#include "net/device.h"
#include "net/vision/colour_grid.h"
#include "train/borrowing.h"

#include <random>

namespace cnm {
namespace {

/// The standard's distributions differ between libraries; its engines do not.
class Chance {
public:
    explicit Chance(uint64_t seed) : m_engine(seed) {}
    uint64_t number() { return m_engine(); }
    double uniform() { return static_cast<double>(m_engine() >> 11) * 0x1p-53; }
    bool happens(double probability) { return uniform() < probability; }

private:
    std::mt19937_64 m_engine;
};

/// Weighted sampling without replacement (Efraimidis and Spirakis 2006).
std::vector<const TrainingCaption*> chooseCaptions(const TrainingImage& image, const DataSettings& settings,
                                                   Chance& chance)
{
    const double share = image.hasFeatures ? settings.captionShare : settings.captionShareWithoutFeatures;
    const auto count = static_cast<size_t>((share * static_cast<double>(image.captions.size())) + chance.uniform());
    std::multimap<double, const TrainingCaption*> byKey;
    for (const TrainingCaption& caption : image.captions) {
        byKey.emplace(-std::log1p(-chance.uniform()) / std::pow(caption.consensus + 0.1, settings.consensusPower),
                      &caption);
    }
    std::vector<const TrainingCaption*> drawn;
    for (auto next = byKey.begin(); next != byKey.end() && drawn.size() < count; ++next) {
        drawn.push_back(next->second);
    }
    return drawn;
}

struct Row {
    int64_t photo = 0;
    const std::vector<Token>* tokens = nullptr;
    bool imposesLayout = false;
    std::optional<float> advantage;
};

RegionBatch photosOf(std::span<const Sample> samples, const TrainingSet& set, Chance& chance)
{
    std::vector<RegionSet> photos;
    std::vector<float> standIn;
    for (const Sample& sample : samples) {
        const TrainingImage& image = *sample.image;
        photos.push_back(image.hasFeatures ? set.photoOf(image)
                                           : withBorrowedFeatures(image, set, chance.number() >> 32));
        standIn.push_back(image.hasFeatures ? 0 : 1);
    }
    RegionBatch batch = makeRegionBatch(photos);
    batch.standIn = toTensor(standIn);
    return batch;
}

void dropRegionsAndLabels(const RegionBatch& photos, const EditSettings& edits, Chance& chance)
{
    const auto regionCount = static_cast<size_t>(photos.visible.size(1));
    for (int64_t photo = 0; photo < photos.visible.size(0); ++photo) {
        const std::span visible(photos.visible[photo].data_ptr<float>(), regionCount);
        const std::span classes(photos.classes[photo].data_ptr<int64_t>(), regionCount);
        for (size_t region = 0; region < regionCount; ++region) {
            // The whole picture goes less often, since it carries the most.
            visible[region] *= chance.happens(edits.regionDrop * (region == 0 ? 0.5 : 1)) ? 0 : 1;
            classes[region] *= chance.happens(edits.labelDrop) ? 0 : 1;
        }
        if (std::ranges::count(visible, 1) == 0) {
            visible[0] = 1;
        }
    }
}

/// Only unused modules are muted, so that muting comes to mean "write without such words", not "guess them blind".
Tensor drawUnmuted(const std::vector<Row>& rows, double muteShare, Chance& chance)
{
    std::vector<float> unmuted;
    for (const Row& row : rows) {
        for (const Module module : allModules) {
            const bool used = std::ranges::find(*row.tokens, module, &Token::module) != row.tokens->end();
            unmuted.push_back(!row.advantage && !used && chance.happens(muteShare) ? 0 : 1);
        }
    }
    return toTensor(unmuted, {-1, moduleCount});
}

/// `trueClasses` are the regions' classes before any was dropped.
Batch layOut(std::span<const Sample> samples, const RegionBatch& photos, const Tensor& trueClasses,
             const EditSettings& edits, Chance& chance)
{
    std::vector<Row> rows;
    for (size_t photo = 0; photo < samples.size(); ++photo) {
        for (const TrainingCaption* caption : samples[photo].captions) {
            rows.push_back({static_cast<int64_t>(photo), &caption->tokens,
                            !caption->advantage && chance.happens(edits.layoutShare), caption->advantage});
        }
    }
    std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return row.tokens->size(); });

    std::vector<int64_t> rowsAtPosition(rows.front().tokens->size());
    std::vector<int64_t> columns;
    std::vector<float> isReference;
    std::vector<float> advantages;
    for (size_t position = 0; position < rowsAtPosition.size(); ++position) {
        for (const Row& row : rows) {
            if (position < row.tokens->size()) {
                const Token& token = (*row.tokens)[position];
                columns.insert(columns.end(),
                               {row.photo, position == 0 ? Vocabulary::boundary : (*row.tokens)[position - 1].word,
                                token.word, static_cast<int64_t>(token.module),
                                token.namedClass == 0 ? -1 : token.namedClass, row.imposesLayout ? 1 : 0});
                isReference.push_back(row.advantage ? 0 : 1);
                advantages.push_back(row.advantage.value_or(0));
                ++rowsAtPosition[position];
            }
        }
    }
    const Tensor table = toTensor(columns, {-1, 6}).t().contiguous();
    const auto [photoOfToken, previousWords, words, modules, namedClass, imposes] =
        std::tuple(table[0], table[1], table[2], table[3], table[4], table[5]);
    const Tensor named = trueClasses.index_select(0, photoOfToken).eq(namedClass.unsqueeze(1)) *
                         photos.visible.index_select(0, photoOfToken);
    const Tensor imposed =
        modules.unsqueeze(1).eq(at::arange(int64_t{moduleCount})) * imposes.unsqueeze(1).to(at::kFloat);
    return {photos,
            photoOfToken.slice(0, 0, std::ssize(rows)),
            drawUnmuted(rows, edits.muteShare, chance),
            rowsAtPosition,
            previousWords,
            words,
            modules,
            toTensor(isReference),
            toTensor(advantages),
            imposed,
            named};
}

} // namespace

std::vector<Sample> planEpoch(const TrainingSet& set, const Recipe& recipe, int epoch)
{
    Chance chance(scatter(recipe.training.seed) + epoch);
    std::vector<Sample> samples;
    for (const TrainingImage& image : set.images) {
        if (auto captions = chooseCaptions(image, recipe.data, chance); !captions.empty()) {
            samples.push_back({&image, std::move(captions)});
            std::swap(samples.back(), samples[chance.number() % samples.size()]);
        }
    }
    return samples;
}

Batch Batch::to(at::Device device) const
{
    Batch moved = *this;
    moved.photos = photos.to(device);
    for (Tensor* tensor : {&moved.photoOfRow, &moved.unmuted, &moved.previousWords, &moved.words, &moved.modules,
                           &moved.isReference, &moved.advantages, &moved.imposed, &moved.namedRegions}) {
        *tensor = toDevice(*tensor, device);
    }
    return moved;
}

EditSettings possibleEdits(EditSettings edits, const Architecture& architecture)
{
    if (!architecture.hasController()) {
        edits.layoutShare = 0;
        edits.muteShare = 0;
    }
    return edits;
}

Batch makeBatch(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits, uint64_t seed)
{
    Chance chance(seed);
    const RegionBatch photos = photosOf(samples, set, chance);
    const Tensor trueClasses = photos.classes.clone();
    dropRegionsAndLabels(photos, edits, chance);
    return layOut(samples, photos, trueClasses, edits, chance);
}

Batch makeRebuildingBatch(std::span<const Sample> samples)
{
    std::vector<Sample> alone;
    std::vector<std::vector<WordId>> contents;
    for (const Sample& sample : samples) {
        for (const TrainingCaption* caption : sample.captions) {
            alone.push_back({sample.image, {caption}});
            // The boundary stands for region 0, so that no caption is left without a region.
            contents.push_back({Vocabulary::boundary});
            for (const Token& token : caption->tokens) {
                if (token.module != Module::Function) {
                    contents.back().push_back(token.word);
                }
            }
        }
    }
    const auto longest = std::ssize(std::ranges::max(contents, {}, &std::vector<WordId>::size));
    const Tensor words = at::full({std::ssize(contents), longest}, -1, at::kLong);
    for (int64_t row = 0; const auto& content : contents) {
        std::ranges::copy(content, words[row++].data_ptr<int64_t>());
    }
    const RegionBatch photos{.colours = at::zeros({words.size(0), longest, colourBins}),
                             .visible = words.ge(0).to(at::kFloat),
                             .forAttributes = at::zeros(words.sizes()),
                             .words = words.clamp_min(0)};
    Chance unused(0);
    return layOut(alone, photos, at::zeros_like(words), {0, 0, 0, 0}, unused);
}

} // namespace cnm
