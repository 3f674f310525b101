#include "studio/shell/diagnosis_dialog.h"

#include "widgets/controls/controls.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>

namespace cnm::inline studio_shell {

DiagnosisDialog::DiagnosisDialog(QWidget* parent) : QDialog(parent)
{
    setWindowTitle(tr("Diagnose"));
    resize(860, 520);
    auto* report = named(new QPlainTextEdit, tr("Report"));
    report->setReadOnly(true);
    report->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QLabel* status = faintLabel(tr("Captioning an example on each device…"));
    QPushButton* copy = button(tr("Copy"), this, [=] {
        QGuiApplication::clipboard()->setText(report->toPlainText());
        status->setText(tr("The report is on the clipboard."));
    });
    addTo(new QVBoxLayout(this),
          {{report, 1}, rowOf({{status, 1}, copy, button(tr("Close"), this, [this] { accept(); })})});

    const auto output = std::make_shared<QByteArray>();
    const auto add = [=](const QByteArray& bytes) { report->setPlainText(QString::fromUtf8(*output += bytes)); };
    const auto end = [=, this](const QString& failure) {
        add(failure.toUtf8());
        status->clear();
        Q_EMIT reported();
    };
    connect(&m_doctor, &QProcess::readyReadStandardOutput, this, [=, this] { add(m_doctor.readAllStandardOutput()); });
    connect(&m_doctor, &CnmProcess::progressed, status, &QLabel::setText);
    connect(&m_doctor, &CnmProcess::said, this, [=](const QString& message) { add(message.toUtf8() + '\n'); });
    connect(&m_doctor, &QProcess::finished, this, [=](int /*code*/, QProcess::ExitStatus exit) {
        end(exit == QProcess::CrashExit ? tr("\nThe check crashed. In File > Settings, run on the CPU.") : "");
    });
    connect(&m_doctor, &CnmProcess::failedToStart, this, end);
    m_doctor.startReporting({"doctor"});
}

DiagnosisDialog::~DiagnosisDialog()
{
    m_doctor.disconnect();
    m_doctor.kill();
    m_doctor.waitForFinished();
}

} // namespace cnm::inline studio_shell
