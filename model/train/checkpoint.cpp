#include "train/checkpoint.h"

#include "base/files.h"
#include "base/json.h"

namespace cnm {
namespace {

constexpr int checkpointFormat = 1;

/// Compares only the settings that were stored, so that a run survives a later version's new ones.
bool agrees(const Json& stored, const Json& current)
{
    const Json wanted = current.flatten();
    const Json had = stored.flatten();
    return std::ranges::all_of(had.items(),
                               [&](const auto& item) { return wanted.value(item.key(), Json()) == item.value(); });
}

} // namespace

Checkpoint::Checkpoint(Path file, std::string recipeIdentity, std::string dataIdentity)
    : m_file(std::move(file)), m_recipeIdentity(std::move(recipeIdentity)), m_dataIdentity(std::move(dataIdentity))
{
}

void Checkpoint::save(const Model& model, const Optimiser& optimiser, const RunPosition& position) const
{
    NamedTensors tensors = model.captioner.parameters();
    tensors.merge(optimiser.state());
    Metadata metadata = model.metadata();
    metadata["checkpoint"] = toText({{"format", checkpointFormat},
                                     {"recipe", Json::parse(m_recipeIdentity)},
                                     {"data", m_dataIdentity},
                                     {"step", position.step},
                                     {"language_loss", position.languageLoss},
                                     {"linguistic_loss", position.linguisticLoss},
                                     {"tokens", position.tokens},
                                     {"history", position.history}});
    writeTensorFile(m_file, tensors, metadata);
}

RunPosition Checkpoint::resume(const Model& model, Optimiser& optimiser) const
{
    if (!std::filesystem::exists(m_file)) {
        return {};
    }
    const TensorFile file(m_file);
    const Json json = parseJson(file.metadata("checkpoint"), m_file);
    return interpreting(m_file, "checkpoint", [&] {
        requireKnownFormat(m_file, json.at("format"), checkpointFormat);
        if (!agrees(json.at("recipe"), Json::parse(m_recipeIdentity))) {
            throw FileError(m_file, "this run began with another recipe, so restore that or choose another folder");
        }
        if (json.at("data") != m_dataIdentity) {
            throw FileError(m_file, "this run began on other data (" + json.at("data").get<std::string>() + ", now " +
                                        m_dataIdentity + "), so restore that or choose another folder");
        }
        const at::NoGradGuard noGradients;
        for (const auto& [name, tensor] : model.captioner.parameters()) {
            tensor.copy_(file.tensor(name, tensor.sizes()));
        }
        optimiser.restore(file);
        return RunPosition{json.at("step"), json.at("language_loss"), json.at("linguistic_loss"), json.at("tokens"),
                           json.at("history")};
    });
}

} // namespace cnm
