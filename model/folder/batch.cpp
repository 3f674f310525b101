#include "folder/batch.h"

#include "engine/photo_request.h"

#include <future>

namespace cnm {
namespace {

struct Group {
    std::vector<CaptionRequest> requests;
    std::vector<size_t> places; ///< Of each request among the outcomes.
    std::vector<CaptionOutcome> outcomes;
};

Group decodeGroup(const FileBatch& batch, size_t first)
{
    Group group;
    for (size_t index = first;
         index < std::min(first + batch.groupSize, batch.files.size()) && !batch.request.stop.stop_requested();
         ++index) {
        const Path& file = batch.files[index];
        CaptionOutcome& outcome = group.outcomes.emplace_back();
        try {
            const Photo photo = readPhoto(file);
            group.requests.push_back(withPhoto(batch.request, file, photo));
            group.places.push_back(index - first);
            outcome.message = photo.warning.empty() ? "" : file.string() + ": " + photo.warning;
        } catch (const std::exception& error) {
            outcome.message = describeFailure(file, error);
        }
    }
    return group;
}

} // namespace

void captionFiles(const FileBatch& batch)
{
    const auto decode = [&](size_t first) {
        return std::async(std::launch::async, decodeGroup, std::cref(batch), first);
    };
    auto next = decode(0);
    for (size_t first = 0; first < batch.files.size(); first += batch.groupSize) {
        Group group = next.get();
        if (batch.request.stop.stop_requested()) {
            throw Cancelled();
        }
        next = decode(first + batch.groupSize);
        for (size_t request = 0; CaptionOutcome& made : batch.captionGroup(group.requests)) {
            CaptionOutcome& outcome = group.outcomes[group.places[request++]];
            outcome.message = made.trace ? outcome.message : made.message;
            outcome.trace = std::move(made.trace);
        }
        for (size_t index = first; const CaptionOutcome& outcome : group.outcomes) {
            batch.done(index++, outcome);
        }
    }
}

} // namespace cnm
