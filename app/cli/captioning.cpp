#include "cli/captioning.h"

#include "base/hash.h"
#include "engine/photo_request.h"
#include "folder/batch.h"
#include "folder/journal.h"
#include "hub/weights_store.h"
#include "trace/trace_json.h"

namespace cnm::cli {

void addCaptionChoices(CLI::App& parser, CaptionChoices& choices)
{
    addModelOptions(parser, choices.cell.model, choices.beamWidth);
    addBackboneOption(parser, choices.cell.backbone, "In place of the model's own; downloaded when first chosen");
    addAttentionOption(parser, choices.cell.attention, "Take the model's sibling with this attention type");
    addAdapterOption(parser, choices.cell.adapter);
    addDeviceOption(parser, choices.compute);
    addPrecisionOption(parser, choices.compute);
    addEditOptions(parser, choices.edits);
    addRegionEditOptions(parser, choices.edits);
    parser.add_flag("--faithfulness", choices.measuresFalls,
                    "Add to the trace how each word's probability falls without each region and module");
}

ChosenCaptioner::ChosenCaptioner(const CaptionChoices& choices, const Monitor& monitor)
    : m_request{.edits = choices.edits,
                .beamWidth = choices.beamWidth,
                .findWeights = weightsFinder(monitor),
                .stop = monitor.stop,
                .measuresFalls = choices.measuresFalls}
{
    try {
        m_request.cell = findCell(choices.cell);
    } catch (const NoSuchCell& error) {
        throw CLI::ValidationError(error.what());
    }
    const auto announce = [say = monitor.message](const std::string& device) { say("Running on the " + device); };
    m_engine = createEngine({shippedTagger(), choices.compute, announce});
    announce(m_engine->device());
    if (m_request.cell.adapter.kind == AdapterKind::Starter) {
        monitor.message(m_request.cell.backbone +
                        " goes through the starter adapter, which is weaker than one from cnm fit");
    }
    m_engine->load(m_request.cell, m_request.findWeights);
}

Trace ChosenCaptioner::operator()(const std::string& name, const Photo& photo) const
{
    return m_engine->caption(withPhoto(m_request, name, photo));
}

void ChosenCaptioner::captionFiles(const std::vector<Path>& files,
                                   const std::function<void(size_t, const CaptionOutcome&)>& done) const
{
    FileBatch batch{.files = files, .groupSize = m_engine->groupSize(), .done = done};
    batch.request = m_request;
    batch.captionGroup = [this](const auto& requests) { return m_engine->captionGroup(requests); };
    cnm::captionFiles(batch);
}

std::string ChosenCaptioner::terms() const
{
    const CellFiles& cell = m_request.cell;
    return " " + std::to_string(checksum(traceToJson({.edits = m_request.edits}) + cell.model.string() +
                                         versionOfPhoto(cell.model) + cell.backbone + cell.adapter.file.string() +
                                         std::to_string(m_request.beamWidth)));
}

} // namespace cnm::cli
