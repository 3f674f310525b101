#include "features/photo_batches.h"

#include "base/parallel.h"
#include "tensor/batch_limit.h"
#include "vision/photo_encoder.h"

#include <mutex>

namespace cnm::inline features {
namespace {

struct Opened {
    std::vector<size_t> indices;
    std::vector<PixelSource> photos;
    std::vector<std::string> failures;
};

Opened openRange(const PhotoWork& work, size_t first, size_t count, size_t threads)
{
    std::vector<PixelSource> photos(count);
    std::vector<std::string> failures(count);
    inParallel(count, threads, [&](size_t place) {
        try {
            photos[place] = work.open(first + place);
        } catch (const FileError& error) {
            failures[place] = error.what();
        }
    });
    Opened opened;
    for (size_t place = 0; place < count; ++place) {
        if (photos[place]) {
            opened.indices.push_back(first + place);
            opened.photos.push_back(std::move(photos[place]));
        } else {
            opened.failures.push_back(failures[place]);
        }
    }
    return opened;
}

} // namespace

size_t forEachBatchOfPhotos(const PhotoWork& work, const Workers& workers, const Monitor& monitor)
{
    std::mutex mutex;
    size_t done = 0;
    size_t failed = 0;
    const auto use = [&](const Opened& opened, BatchLimit& limit) {
        limit.inBatches(opened.photos.size(), [&](size_t first, size_t count) {
            work.use(std::span(opened.indices).subspan(first, count), std::span(opened.photos).subspan(first, count));
        });
        const std::scoped_lock lock(mutex);
        std::ranges::for_each(opened.failures, monitor.message);
        failed += opened.failures.size();
        done += opened.photos.size() + opened.failures.size();
        monitor.progress({work.task, static_cast<int64_t>(done), static_cast<int64_t>(work.count)});
    };
    if (!workers.isForGpu()) {
        workers.run(work.count, [&](size_t index) {
            if (BatchLimit alone(1); !monitor.stop.stop_requested()) {
                use(openRange(work, index, 1, 1), alone);
            }
        });
        return failed;
    }
    const auto openFrom = [&](size_t first) {
        const size_t count = std::min<size_t>(photosPerGpuBatch, work.count - std::min(first, work.count));
        return std::async(std::launch::async, openRange, std::cref(work), first, count, workers.cores());
    };
    BatchLimit limit(photosPerGpuBatch);
    for (auto next = openFrom(0); done < work.count && !monitor.stop.stop_requested();) {
        const Opened opened = next.get();
        next = openFrom(done + photosPerGpuBatch);
        use(opened, limit);
    }
    return failed;
}

} // namespace cnm::inline features
