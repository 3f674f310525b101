#include "studio/common/kept_result.h"

#include "export/model_names.h"
#include "folder/photo_request.h"
#include "trace/carried_edits.h"

namespace cnm::inline studio_common {

std::optional<ModelChoice> shippedChoiceOf(const Trace& trace)
{
    const std::string folder = folderNameOf(trace.model.name);
    return std::ranges::count(shippedModels(), folder) > 0
               ? std::optional(ModelChoice{folder, trace.model.backbone, trace.model.attention})
               : std::nullopt;
}

std::vector<ComparedCaption> comparedCaptions(const std::vector<KeptResult>& results)
{
    std::vector<std::shared_ptr<const Trace>> traces;
    std::ranges::transform(results, std::back_inserter(traces), &KeptResult::trace);
    std::vector<ComparedCaption> captions;
    for (const QString& title : titlesOfTraces(traces)) {
        const KeptResult& result = results[captions.size()];
        captions.push_back({result.title.isEmpty() ? title : result.title, result.photo, result.trace});
    }
    return captions;
}

void rerun(CaptionService& service, std::vector<KeptResult> results, const OpenPhoto& photo,
           const CaptionRequest& request, const RerunReply& reply)
{
    struct Run {
        std::vector<KeptResult> results;
        int awaited = 0;
        bool hasFailed = false;
    };
    const auto run = std::make_shared<Run>(Run{std::move(results)});
    const auto downloading = [reply](const Progress& progress) { reply.downloading(textOfProgress(progress)); };
    for (KeptResult& result : run->results) {
        CaptionRequest own = withPhoto(request, photo.name, photo.photo);
        own.photoKey = photo.key;
        const auto submit = [&](const Edits& edits, std::shared_ptr<const Trace>& target) {
            const auto done = [run, reply, &target](const std::shared_ptr<const Trace>& trace, const QString& failure) {
                target = trace;
                if (!trace || trace->words.empty()) {
                    if (!std::exchange(run->hasFailed, true)) {
                        reply.failed(trace ? tr("The model wrote no word.") : failure);
                    }
                } else if (--run->awaited == 0) {
                    reply.done(run->results);
                }
            };
            own.edits = edits;
            ++run->awaited;
            service.submit(request.stop, {result.modelChoice.value_or(ModelChoice()), {own}, done, downloading});
        };
        Edits edits = &result == &run->results.back() ? request.edits : Edits();
        if (result.trace) {
            edits = editsForAnyPhoto(result.trace->edits);
            own.beamWidth = result.trace->beamWidth > 0 ? result.trace->beamWidth : own.beamWidth;
        }
        result.photo = photo.photo.image;
        result.unedited = nullptr;
        submit(edits, result.trace);
        if (edits != Edits()) {
            submit({}, result.unedited);
        }
    }
}

} // namespace cnm::inline studio_common
