#pragma once

#include "base/error.h"

#include <QProcessEnvironment>
#include <QUrl>

#include <chrono>

namespace cnm::inline hub {

struct HubSettings {
    Path cache;
    Path localFolder; ///< Searched first; for machines without a network.
    QUrl endpoint;
    QUrl wheelHost; ///< Of the GPU runtime.
    QByteArray token;
    bool offline = false;
    QString certificateFile;
    std::chrono::milliseconds timeout{30'000}; ///< Of silence, not of the whole download.
    std::chrono::milliseconds firstRetryDelay{1000};

    /// Follows huggingface_hub's variables and their order. CNM_WEIGHTS_DIR gives the local folder, and
    /// CNM_WHEEL_HOST the wheels' host.
    static HubSettings
    fromEnvironment(const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
};

} // namespace cnm::inline hub
