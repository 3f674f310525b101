#include "engine/engine_library.h"

cnm::Engine* cnmCreateEngine(const cnm::EngineOptions& options)
{
    return cnm::createEngine(options).release();
}
