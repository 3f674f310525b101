#include "cli/desktop/captioning.h"

#include "base/digest.h"
#include "engine/pipeline/create_engine.h"
#include "folder/batch.h"
#include "folder/photo_request.h"
#include "hub/weights_store.h"
#include "text/name_list.h"
#include "trace/trace_json.h"

namespace cnm::cli {

void addCaptionChoices(CLI::App& parser, CaptionChoices& choices)
{
    addModelOptions(parser, choices.modelChoice.model, choices.beamWidth);
    addBackboneOption(parser, choices.modelChoice.backbone,
                      "In place of the model's own; downloaded when first chosen");
    addAttentionOption(parser, choices.modelChoice.attention, "Take the model's sibling with this attention type");
    addAdapterOption(parser, choices.modelChoice.adapter);
    addDeviceOption(parser, choices.compute);
    addPrecisionOption(parser, choices.compute);
    addEditOptions(parser, choices.edits);
    addRegionEditOptions(parser, choices.edits);
    parser.add_option("--names", choices.names, "Also offer these names, one a line, to the photos that show them")
        ->type_name("FILE");
    parser.add_flag("--faithfulness", choices.measuresAblation,
                    "Add to the trace how each word's probability falls without each region and module");
    parser.add_flag("--feature-map", choices.mapsFeatures, "Add to the trace what the backbone sees, in colour");
}

ChosenCaptioner::ChosenCaptioner(const CaptionChoices& choices, const Monitor& monitor)
    : m_request{.edits = choices.edits,
                .beamWidth = choices.beamWidth,
                .findWeights = weightsFinder(monitor),
                .stop = monitor.stop,
                .measuresAblation = choices.measuresAblation,
                .holdsWordsBeforeEdits = true,
                .ownNames = choices.names.empty() ? Words() : readNameList(choices.names),
                .mapsFeatures = choices.mapsFeatures,
                .progress = monitor.progress},
      m_say(monitor.message)
{
    try {
        m_request.files = findModelFiles(choices.modelChoice);
    } catch (const NoSuchCell& error) {
        throw CLI::ValidationError(error.what());
    }
    if (!choices.names.empty() && !readModelHeader(m_request.files.model).copiesNames) {
        throw CLI::ValidationError("--names", choices.modelChoice.model + " was not trained to copy names");
    }
    const auto announce = [say = monitor.message](const std::string& device) { say("Running on the " + device); };
    m_engine = createEngine({shippedTagger(), choices.compute, announce});
    announce(m_engine->device());
    if (m_request.files.adapter.kind == AdapterKind::Starter) {
        monitor.message(m_request.files.backbone +
                        " goes through the starter adapter, which is weaker than one from cnm fit");
    }
    m_engine->load(m_request.files, m_request.findWeights);
    const ModelFiles& files = m_request.files;
    Digest digest;
    for (const std::string& name : m_request.ownNames) {
        digest.add(name);
    }
    m_digestOfChoices = digest.add(traceToJson({.edits = m_request.edits}))
                            .add(digestOfFile(files.model))
                            .add(files.backbone)
                            .add(files.adapter.file.empty() ? 0 : digestOfFile(files.adapter.file))
                            .add(m_request.beamWidth)
                            .value();
}

void ChosenCaptioner::reportEdits(const Trace& trace) const
{
    const Edits& edits = m_request.edits;
    for (const int word : edits.editedWords()) {
        const std::string place = "@" + std::to_string(word);
        if (!trace.editedWords.contains(word)) {
            throw FileError(trace.image, "there is no word " + place +
                                             " to edit, since words count from 0 and the caption is \"" +
                                             trace.caption() + "\"");
        }
        m_say(trace.image + ": the edit " + place + " is at \"" + trace.editedWords.at(word) + "\", which is word " +
              std::to_string(word + 1) + " in the window. The words before it are kept.");
    }
    for (const Word& word : trace.words) {
        if (word.forced && word.assumed) {
            m_say(trace.image + ": the photo does not bear out \"" + word.text + "\"");
        }
    }
    std::set<int> regions = edits.hiddenRegions;
    std::ranges::transform(edits.pointed, std::inserter(regions, regions.end()), &AttentionEdit::region);
    if (edits.described) {
        regions.insert(*edits.described);
    }
    for (const int region : regions) {
        m_say(trace.image + ": region " + std::to_string(region) + " is \"" + trace.regionName(region) + "\"");
    }
}

Trace ChosenCaptioner::operator()(const std::string& name, const Photo& photo) const
{
    Trace trace = m_engine->caption(withPhoto(m_request, name, photo));
    reportEdits(trace);
    return trace;
}

void ChosenCaptioner::captionFiles(const std::vector<Path>& files,
                                   const std::function<void(size_t, const CaptionOutcome&)>& done) const
{
    FileBatch batch{.files = files, .groupSize = [size = m_engine->groupSize()] { return size; }};
    batch.done = [&](size_t index, const CaptionOutcome& outcome) {
        try {
            if (outcome.trace) {
                reportEdits(*outcome.trace);
            }
        } catch (const Error& error) {
            done(index, {std::nullopt, error.what()});
            return;
        }
        done(index, outcome);
    };
    batch.request = m_request;
    batch.captionGroup = [this](const auto& requests) { return m_engine->captionGroup(requests); };
    cnm::captionFiles(batch);
}

std::vector<CaptionOutcome> ChosenCaptioner::captionFrames(const Path& video,
                                                           const std::vector<VideoFrame>& frames) const
{
    std::vector<CaptionRequest> requests;
    std::ranges::transform(frames, std::back_inserter(requests), [&](const VideoFrame& frame) {
        return withPhoto(m_request, video, photoFromImage(frame.image));
    });
    std::vector<CaptionOutcome> outcomes = m_engine->captionGroup(requests);
    for (size_t frame = 0; CaptionOutcome& outcome : outcomes) {
        if (outcome.trace) {
            outcome.trace->time = frames[frame].time;
        }
        ++frame;
    }
    return outcomes;
}

std::string ChosenCaptioner::terms() const
{
    return " " + hexadecimal(Digest().add(m_digestOfChoices).add(m_engine->precision()).value());
}

} // namespace cnm::cli
