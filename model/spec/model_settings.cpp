#include "spec/model_settings.h"

#include "base/json/json.h"

namespace cnm::inline spec {

std::vector<Module> Architecture::moduleOrder() const
{
    std::vector<Module> order(paperModules.begin(), paperModules.end());
    for (const auto& [name, tags] : extraModules) {
        order.insert(order.end() - 1, moduleNamed(name).value_or(Module::Grid));
    }
    return order;
}

int64_t Architecture::placeOf(Module module) const
{
    const std::vector<Module> order = moduleOrder();
    return std::ranges::find(order, module) - order.begin();
}

std::vector<Module> Architecture::visualModules() const
{
    if (!hasFunctionModule()) {
        return hasModules() ? std::vector{static_cast<Module>(modules)} : std::vector<Module>();
    }
    const std::vector<Module> order = moduleOrder();
    return {order.begin(), order.end() - 1};
}

void ModelSettings::requireUsable(const Path& file) const
{
    if (findAttentionType(attention) == nullptr) {
        throw FileError(file,
                        "the attention type \"" + attention + "\" is not known, only " + toText(attentionNames()));
    }
    const int attended = architecture.hasModules() ? architecture.moduleWidth : architecture.hiddenWidth;
    if (attention == "aoa" && attended % architecture.attentionHeads != 0) {
        throw FileError(file, "AoA cannot share a width of " + std::to_string(attended) + " among its attention_heads");
    }
    if (!architecture.hasModules() && architecture.dictionary) {
        throw FileError(file, "a classical decoder has no dictionary");
    }
    if (!architecture.hasModules() && (architecture.nameSlots > 0 || architecture.describes)) {
        throw FileError(file, "a classical decoder has no regions, so it can neither copy names nor describe one");
    }
    if (!architecture.extraModules.empty() && !architecture.hasFunctionModule()) {
        throw FileError(file, "extra_modules can only join all four of CNM's modules");
    }
    if (architecture.readsWords() && !architecture.hasController()) {
        throw FileError(file, "habit_width needs a controller, so set it to 0");
    }
    if (architecture.describes && architecture.rawRegions) {
        throw FileError(file, "raw_regions leave no way to mark the region that describes needs");
    }
    if (architecture.regionWidth % architecture.relationHeads != 0) {
        throw FileError(file, "region_width must be a multiple of relation_heads");
    }
}

} // namespace cnm::inline spec
