#include "folder/batch.h"

#include "base/parallel.h"
#include "folder/photo_request.h"

#include <QThread>

namespace cnm::inline folder {
namespace {

constexpr size_t photosPerThread = 5;

struct Group {
    std::vector<CaptionRequest> requests;
    std::vector<size_t> places; ///< Of each request among the outcomes.
    std::vector<CaptionOutcome> outcomes;
};

Group decodeGroup(const FileBatch& batch, size_t first)
{
    const size_t count = std::min(batch.groupSize(), batch.files.size() - first);
    Group group{.outcomes = std::vector<CaptionOutcome>(count)};
    std::vector<std::optional<CaptionRequest>> requests(count);
    // A small group is a CPU's, which one thread keeps up with, and each thread may hold a very large picture.
    const size_t threads = std::min<size_t>(count / photosPerThread, QThread::idealThreadCount());
    inParallel(count, threads, [&](size_t index) {
        const Path& file = batch.files[first + index];
        try {
            if (!batch.request.stop.stop_requested()) {
                const Photo photo = readPhoto(file);
                requests[index] = withPhoto(batch.request, file, photo);
                group.outcomes[index].message = photo.warning.empty() ? "" : file.string() + ": " + photo.warning;
            }
        } catch (const std::exception& error) {
            group.outcomes[index].message = describeFailure(file, error);
        }
    });
    for (size_t index = 0; std::optional<CaptionRequest>& request : requests) {
        if (request) {
            group.requests.push_back(std::move(*request));
            group.places.push_back(index);
        }
        ++index;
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
    for (size_t first = 0; first < batch.files.size();) {
        Group group = next.get();
        throwIfStopped(batch.request.stop);
        next = decode(first + group.outcomes.size());
        for (size_t request = 0; CaptionOutcome& made : batch.captionGroup(group.requests)) {
            CaptionOutcome& outcome = group.outcomes[group.places[request++]];
            outcome.message = made.trace ? outcome.message : made.message;
            outcome.trace = std::move(made.trace);
        }
        for (const CaptionOutcome& outcome : group.outcomes) {
            batch.done(first++, outcome);
        }
    }
}

} // namespace cnm::inline folder
