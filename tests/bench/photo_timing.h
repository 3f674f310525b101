#pragma once

#include "bench/timing.h"
#include "folder/photo_request.h"

namespace cnm::bench {

/// From the file to the trace, with the default cell.
inline void timePhoto(Engine& engine, const Path& file, StageTimes& times)
{
    static const ModelFiles cell = findModelFiles({});
    times.time("whole photo", [&] {
        auto stageDone = times.stageClock();
        const Photo photo = readPhoto(file);
        stageDone("decode");
        engine.caption(withPhoto({.files = cell, .stageDone = stageDone}, file, photo));
    });
}

} // namespace cnm::bench
