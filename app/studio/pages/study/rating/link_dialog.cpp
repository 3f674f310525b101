#include "studio/pages/study/rating/link_dialog.h"

#include "export/study_export.h"
#include "study/serving/desk.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QPainter>
#include <QUrl>

namespace cnm::inline studio_pages {
namespace {

/// It grows with the dialog, for the back of a lecture room.
class QrLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* event) override
    {
        if (!text().startsWith("http")) {
            QLabel::paintEvent(event);
            return;
        }
        const auto rows = qrCodeOf(text().toStdString());
        const auto count = static_cast<int>(rows.size());
        const int cell = std::min(width(), height()) / count;
        QPainter painter(this);
        painter.translate(rect().center() - (QPoint(cell, cell) * count / 2));
        for (int y = 0; y < count; ++y) {
            for (int x = 0; x < count; ++x) {
                painter.fillRect(x * cell, y * cell, cell, cell, rows[y][x] ? Qt::black : Qt::white);
            }
        }
    }
};

} // namespace

LinkDialog::LinkDialog(QWidget* parent)
    : QDialog(parent), m_notice(new NoticeBar), m_about(plainLabel()), m_code(named(new QrLabel, tr("QR code"))),
      m_link(named(new QLineEdit, tr("Link for raters"))),
      m_network(new QCheckBox(tr("Let phones and other computers on this network take part"))),
      m_port(named(new QSpinBox, tr("Port")))
{
    setWindowTitle(tr("A Link for Raters"));
    resize(620, 500);
    m_link->setReadOnly(true);
    m_code->setAlignment(Qt::AlignCenter);
    m_code->setWordWrap(true);
    m_code->setForegroundRole(QPalette::PlaceholderText);
    m_code->setMinimumHeight(200);
    m_port->setRange(0, 65535);
    m_port->setValue(ServerOptions().port);
    m_port->setPrefix(tr("Port "));
    m_port->setSpecialValueText(tr("Any port"));
    m_port->setKeyboardTracking(false);
    auto* layout = addTo(
        new QVBoxLayout(this),
        {m_notice,
         m_about,
         {m_code, 1},
         rowOf({m_link, button(tr("Copy"), this, [this] { QGuiApplication::clipboard()->setText(m_link->text()); })}),
         rowOf({m_network, nullptr, m_port})});
    const auto pilot = [this] { m_server&& QDesktopServices::openUrl(QUrl(m_link->text() + "?pilot")); };
    layout->addLayout(rowOf({button(tr("Pilot in My Browser"), tr("A pilot records nothing"), this, pilot), nullptr,
                             button(tr("Stop Serving"), this,
                                    [this] {
                                        stop();
                                        close();
                                    }),
                             button(tr("Hide"), tr("The link goes on working"), this, [this] { close(); })}));
    connect(m_network, &QCheckBox::toggled, this, &LinkDialog::restart);
    connect(m_port, &QSpinBox::valueChanged, this, &LinkDialog::restart);
}

LinkDialog::~LinkDialog() = default;

void LinkDialog::serve(const Path& study)
{
    if (!m_server) {
        m_study = study;
        const QSignalBlocker startedBelow(m_network);
        m_network->setChecked(false); // Each study is opened to the network by a choice of its own.
        restart();
    } else if (study != m_study) {
        m_notice->showNote(
            tr("This link is for %1. Stop serving it before you serve another study.").arg(qText(m_study.filename())));
    }
    show();
    raise();
}

void LinkDialog::stop()
{
    m_server.reset();
    m_link->clear();
    m_code->clear();
    m_about->clear();
    Q_EMIT servingChanged(false);
}

void LinkDialog::restart()
{
    stop();
    m_notice->hide();
    m_notice->attempt([this] {
        const auto report = [this](const std::string& text) { Q_EMIT troubled(qText(text)); };
        m_server = std::make_unique<StudyServer>(
            m_study, withRatingPage({.host = m_network->isChecked() ? "0.0.0.0" : ServerOptions().host,
                                     .port = m_port->value(),
                                     .report = report}));
        m_link->setText(qText(m_server->link()));
        m_about->setText(tr("Everyone gets the same link, and each visitor becomes the next free rater. It works while "
                            "CNM Studio is open."));
        m_code->setText(
            m_network->isChecked()
                ? m_link->text()
                : tr("Only this computer can open the link for now. Tick the box below to get a QR code for phones. "
                     "The link is not encrypted, so use a network that you trust."));
        Q_EMIT servingChanged(true);
        if (freeRaters(StudyStore(m_study)).empty()) {
            m_notice->showNote(
                tr("Every rater is taken. To make room for new visitors, add raters on the Design tab."));
        }
    });
}

} // namespace cnm::inline studio_pages
