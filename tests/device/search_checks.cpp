#include "device/checks.h"

#include "base/json/json.h"
#include "explain/captioning.h"
#include "search/search.h"
#include "trace/trace_json.h"
#include "vision/regions/region_proposal.h"

#include <ATen/CPUGeneratorImpl.h>

#include <random>

namespace cnm::checks {
namespace {

/// A tiny language of word pairs, in which the rules are often met.
void checkRandomSearch(uint64_t seed, at::Device device)
{
    const Vocabulary vocabulary({"a", "dog", "cat", "runs", "sits", "and", "it", "red", "ball", "grass"});
    const Tensor table = at::empty({vocabulary.size(), vocabulary.size()})
                             .normal_(0, 2, at::detail::createCPUGenerator(seed))
                             .log_softmax(1);
    std::mt19937_64 random(seed);
    const auto someWords = [&](size_t most) {
        std::vector<WordId> words(random() % (most + 1));
        std::ranges::generate(words, [&] { return 2 + static_cast<WordId>(random() % (vocabulary.size() - 2)); });
        return words;
    };
    std::vector<SearchRequest> requests{{},          {someWords(4)},      {.banned = someWords(2)}, {someWords(2)},
                                        {{3, 2}, 2}, {.required = {4, 9}}};
    requests[3].exactLength = requests[3].forced.size() + 1 + (random() % 8);
    const SearchOptions options{.beamWidth = 1 + (random() % 4),
                                .maxWords = 2 + (random() % 12),
                                .wordBonus = 0.75 * static_cast<double>(random() % 3),
                                .strictEndings = random() % 2 == 0,
                                .wantedEndings = 1 + (random() % 2),
                                .samplingSeed = seed % 4 == 0 ? std::optional(seed) : std::nullopt};
    const auto searchOn = [&](at::Device where) {
        SearchOptions own = options;
        own.device = where;
        return beamSearch([there = table.to(where)](
                              const SearchRows& rows) { return NextWords{there.index_select(0, rows.previousWords)}; },
                          vocabulary, requests, own);
    };
    const auto found = searchOn(device);
    const auto expected = searchOn(at::kCPU);
    for (size_t request = 0; request < requests.size(); ++request) {
        const std::string what = c10::str("seed ", seed, ", request ", request);
        const auto bestScore = [](const SearchResult& result) { return result.tree[result.endings.front()].score; };
        // Captions of the same pairs in another order tie, and a penalty costs a score its last digits.
        requireNear(bestScore(found[request]), bestScore(expected[request]), 0.02, "the score of " + what);
        require(found[request].best().size() == expected[request].best().size(), "the captions differ in " + what);
    }
}

void requireAlike(const Json& onGpu, const Json& onCpu)
{
    const Json ours = onGpu.flatten();
    const Json theirs = onCpu.flatten();
    require(ours.size() == theirs.size(), "the traces differ in size");
    for (const auto& [place, value] : theirs.items()) {
        if (value.is_number_float()) {
            requireNear(ours.at(place), value, 2e-3, place);
        } else {
            require(ours.at(place) == value, "the traces differ at " + place);
        }
    }
}

std::vector<CaptionTask> tasksFor(const Model& model)
{
    const Tensor cells = at::empty({8, 8, model.input.features.width}).normal_(0, 3, at::detail::createCPUGenerator(1));
    const EncodedPhoto encoded{{{{0.1F, 0.2F, 0.4F, 0.5F}, "dog"}, {{0.6F, 0.1F, 0.2F, 0.2F}, "frisbee"}},
                               {cells[0][0], cells}};
    const RegionSet photo = candidatesOfAll({&encoded, 1}, std::array{madeUpPhoto(0)}, model.input.gridSide).front();
    if (model.input.gridSide > 0) {
        return {{photo}, {photo, {.prefix = {"two"}}}};
    }
    std::vector<CaptionTask> tasks{{photo}, {photo.subset({0, 1, 2}), {.hiddenRegions = {1}, .prefix = {"two"}}}};
    if (model.settings.architecture.hasController()) {
        tasks.push_back({photo, {.layout = parseModules("F,A,O,R,F,O")}});
        tasks.push_back({photo, {.muted = {Module::Attribute}, .pointed = {{2}}}});
    }
    if (model.settings.architecture.describes) {
        tasks.push_back({photo, {.required = {"sea otter"}, .described = 2}});
    }
    return tasks;
}

void checkModel(const std::string& name)
{
    const auto tracesOn = [&](at::Device device) {
        const Model model = Model::read(TensorFile(findModel(name)), device, Parameters::Use::Inference);
        Json traces;
        for (const Trace& trace : captionRegions(model, tasksFor(model), {.beamWidth = 3, .measuresAblation = true})) {
            traces.push_back(Json::parse(traceToJson(trace)));
        }
        return traces;
    };
    requireAlike(tracesOn(openCompute(exactGpu).device), tracesOn(at::kCPU));
}

} // namespace

Checks ofSearch()
{
    Checks checks{{"search", [](const Bench&) {
                       for (uint64_t seed = 0; seed < 100; ++seed) {
                           checkRandomSearch(seed, openCompute(exactGpu).device);
                       }
                   }}};
    for (const std::string& name : shippedModels()) {
        checks["model " + name] = [name](const Bench&) { checkModel(name); };
    }
    return checks;
}

} // namespace cnm::checks
