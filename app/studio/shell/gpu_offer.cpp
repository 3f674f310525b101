#include "studio/shell/gpu_offer.h"

#include "hub/runtime_installer.h"
#include "widgets/painters/theme.h"

namespace cnm::inline studio_shell {

GpuOffer::Environment GpuOffer::Environment::ofThisComputer()
{
    return {cnm::findDriver, GpuRuntime::pinned(), HubSettings::fromEnvironment()};
}

GpuOffer::GpuOffer(Environment surroundings)
    : m_environment(std::move(surroundings)), m_notice(new NoticeBar("gpuNotice"))
{
    withMargins<QVBoxLayout>(this, {12, 8, 12, 4})->addWidget(m_notice);
    hide();
    connect(m_notice, &NoticeBar::retryRequested, this, &GpuOffer::install);
    connect(m_notice, &NoticeBar::cancelRequested, this, [this] {
        m_job.cancel();
        offerToContinue(tr("The download is paused, and what has arrived is kept."), NoticeBar::Tone::Note);
    });
    connect(m_notice, &NoticeBar::dismissed, this, [this] {
        if (m_isOffering) {
            Q_EMIT declined();
        }
        dismissMessage();
    });
}

void GpuOffer::look(Occasion occasion)
{
    if (m_environment.findDriver && !m_isInstalling) {
        m_job.run(m_environment.findDriver, [=, this](const auto& driver) { present(driver, occasion); });
    }
}

void GpuOffer::present(const std::optional<Driver>& driver, Occasion occasion)
{
    const std::optional<GpuRuntime>& runtime = m_environment.runtime;
    const auto obstacle = findObstacle(driver, runtime);
    m_isOffering = obstacle && obstacle->kind == GpuObstacle::Kind::NoRuntime;
    if (m_isOffering && driver && runtime) {
        m_notice->showOffer(
            tr("Your %1 can caption much faster than the CPU. It needs the GPU runtime: a "
               "download of %2 that takes %3 on disk, under NVIDIA's licence.")
                .arg(qText(driver->gpus.front().name), qText(runtime->downloadSize()), qText(runtime->sizeOnDisk())),
            tr("Download"), tr("No, Thanks"));
        show();
    } else if (occasion == Occasion::Asked) {
        m_notice->showNote(
            obstacle ? tr("No GPU can be used, since %1. %2").arg(qText(obstacle->cause), qText(obstacle->advice))
                     : tr("The GPU is set up. Help > Diagnose tries it."));
        show();
    }
    Q_EMIT looked();
}

void GpuOffer::tellOfCpu(const QString& reason)
{
    // A missing runtime is the offer's to speak of, and the user may have declined it.
    const bool lacksRuntime = m_environment.runtime && !m_environment.runtime->missing().empty();
    if (!lacksRuntime) {
        const QString plain = reason.section(" (", 0, 0); // The rest is in CUDA's own words.
        m_notice->showNote(tr("The CPU does the work, since %1. Help > Diagnose says more.").arg(plain));
        m_notice->setToolTip(plainTooltip(reason));
        show();
    }
}

void GpuOffer::dismissMessage()
{
    m_isOffering = false;
    setVisible(m_isInstalling);
}

void GpuOffer::install()
{
    if (!m_environment.runtime) {
        return;
    }
    m_isOffering = false;
    m_isInstalling = true;
    m_notice->showProgress(tr("Downloading the GPU runtime…"), 0, 0);
    const auto show = [this](const Progress& now) { m_notice->showProgress(qText(now.task), now.done, now.total); };
    const auto work = [runtime = *m_environment.runtime, settings = m_environment.downloads,
                       monitor = Monitor{.progress = progressReporter(m_job.token(), show), .stop = m_job.token()}] {
        installGpuRuntime(runtime, settings, monitor);
    };
    const auto succeed = [this] {
        m_isInstalling = false;
        m_notice->showSuccess(tr("The GPU runtime is installed."));
        Q_EMIT installed();
    };
    m_job.run(work, succeed, [this](const QString& failure) { offerToContinue(failure, NoticeBar::Tone::Problem); });
}

void GpuOffer::offerToContinue(const QString& text, NoticeBar::Tone tone)
{
    m_isInstalling = false;
    m_notice->showOffer(text, tr("Continue"), tr("Later"), tone);
}

} // namespace cnm::inline studio_shell
