#include "device/checks.h"

#include "base/json/json.h"
#include "explain/captioning.h"
#include "trace/trace_json.h"
#include "vision/regions/region_proposal.h"

#include <ATen/CPUGeneratorImpl.h>

namespace cnm::checks {
namespace {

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
        // For inference a CPU would round the inputs of its products to 16 bits, and so be no exact reference.
        const Model model = device.is_cpu()
                                ? Model::read(TensorFile(findModel(name)), device)
                                : Model::read(TensorFile(findModel(name)), device, Parameters::Use::Inference);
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
    Checks checks;
    for (const std::string& name : shippedModels()) {
        checks["model " + name] = [name](const Bench&) { checkModel(name); };
    }
    return checks;
}

} // namespace cnm::checks
