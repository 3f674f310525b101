#pragma once

#include "gpu/obstacle.h"
#include "hub/hub_settings.h"
#include "studio/common/job.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_shell {

/// The strip above the pages that offers the GPU runtime, downloads it, and says why a GPU is not used.
class GpuOffer : public QWidget {
    Q_OBJECT

public:
    struct Environment {
        std::function<std::optional<Driver>()> findDriver;
        std::optional<GpuRuntime> runtime;
        HubSettings downloads;

        static Environment ofThisComputer();
    };

    /// Unasked, it speaks only if it has something to offer.
    enum class Occasion : uint8_t { Unasked, Asked };

    explicit GpuOffer(Environment surroundings);

    /// Asks the driver, on another thread.
    void look(Occasion occasion);
    /// The engine has left or shunned a GPU for this reason.
    void tellOfCpu(const QString& reason);
    /// A download goes on.
    void dismissMessage();

Q_SIGNALS:
    void looked();
    void declined();
    void installed();

private:
    void present(const std::optional<Driver>& driver, Occasion occasion);
    void install();
    void offerToContinue(const QString& text, NoticeBar::Tone tone);

    Environment m_environment;
    NoticeBar* m_notice;
    bool m_isOffering = false;
    bool m_isInstalling = false;
    Job m_job;
};

} // namespace cnm::inline studio_shell
