#pragma once

#include "bench/timing.h"
#include "engine/photo_request.h"

namespace cnm::bench {

/// From the file to the trace, with the default cell.
inline void timePhoto(Engine& engine, const Path& file, StageTimes& times)
{
    static const CellFiles cell = findCell({});
    times.time("whole photo", [&] {
        auto stageDone = times.stageClock();
        const Photo photo = readPhoto(file);
        stageDone("decode");
        engine.caption(withPhoto({.cell = cell, .stageDone = stageDone}, file, photo));
    });
}

} // namespace cnm::bench
