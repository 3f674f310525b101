#include "engine/pipeline/create_engine.h"

extern "C" cnm::Engine* cnmCreateEngine(const cnm::EngineOptions& options)
{
    return cnm::createEngine(options).release();
}
