#include "studio/pages/explain/swapping/adapter_fitter.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

AdapterFitter::AdapterFitter() : NoticeBar("fitNotice")
{
    connect(&m_process, &CnmProcess::progressed, this, &NoticeBar::showProgress);
    connect(&m_process, &CnmProcess::said, this, [this](const QString& message) { m_messages << message; });
    connect(&m_process, &QProcess::finished, this, &AdapterFitter::finish);
    connect(&m_process, &CnmProcess::failedToStart, this, [this](const QString& message) {
        showMessage(message);
        Q_EMIT ended();
    });
    connect(this, &NoticeBar::cancelRequested, this, [this] {
        m_isCancelled = true;
        m_process.terminate();
    });
}

AdapterFitter::~AdapterFitter()
{
    m_process.disconnect(this);
    m_process.stopAndWait();
}

void AdapterFitter::askAndStart(const std::string& backbone, const std::string& model)
{
    const QString title = tr("Choose a Folder of About 2,000 Varied Photos, Which Need No Captions");
    if (const QString folder = QFileDialog::getExistingDirectory(this, title); !folder.isEmpty()) {
        start(folder, backbone, model);
    }
}

void AdapterFitter::drop(const Path& adapter)
{
    const Path aside = Path(adapter).replace_extension(".dropped.safetensors");
    std::error_code failure;
    std::filesystem::rename(adapter, aside, failure);
    showMessages({qText(failure ? adapter.string() + ": " + failure.message()
                                : "Your adapter is set aside as " + aside.string())},
                 failure ? Tone::Problem : Tone::Note);
    Q_EMIT ended();
}

void AdapterFitter::start(const QString& folder, const std::string& backbone, const std::string& model)
{
    m_messages.clear();
    m_isCancelled = false;
    showProgress(tr("Finding the photos…"), 0, 0);
    m_process.startOnDevice({"fit", "--backbone", qText(backbone), "--model", qText(model), "--", folder});
}

void AdapterFitter::finish(int exitCode, QProcess::ExitStatus exit)
{
    if (exit == QProcess::NormalExit && exitCode == 0) {
        showNote(m_messages.value(m_messages.size() - 1));
    } else if (m_isCancelled) {
        showNote(tr("The fit is paused. Fitting on the same folder goes on from here."));
    } else {
        showMessage(exit == QProcess::CrashExit || m_messages.isEmpty() ? tr("cnm fit was killed or crashed.")
                                                                        : m_messages.back());
    }
    Q_EMIT ended();
}

} // namespace cnm::inline studio_pages
