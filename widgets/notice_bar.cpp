#include "widgets/notice_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace cnm {

NoticeBar::NoticeBar()
    : m_text(new QLabel), m_progress(new QProgressBar), m_cancel(new QPushButton(tr("Cancel"))),
      m_retry(new QPushButton(tr("Try Again"))), m_dismiss(new QPushButton(tr("Dismiss")))
{
    setStyleSheet("cnm--NoticeBar { background: rgba(235, 170, 40, 45); border: 1px solid rgba(235, 170, 40, 150);"
                  " border-radius: 8px; }");
    m_text->setTextFormat(Qt::PlainText);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A long path must not widen the window.
    m_text->setWordWrap(true);
    m_progress->setFixedWidth(160);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 8, 6);
    layout->addWidget(m_text, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_progress, m_cancel, m_retry, m_dismiss}) {
        layout->addWidget(widget);
    }
    connect(m_cancel, &QPushButton::clicked, this, &NoticeBar::cancelRequested);
    connect(m_retry, &QPushButton::clicked, this, &NoticeBar::retryRequested);
    connect(m_dismiss, &QPushButton::clicked, this, &QWidget::hide);
    hide();
}

void NoticeBar::showMessage(const QString& text, bool canRetry)
{
    m_text->setText(text);
    m_progress->hide();
    m_cancel->hide();
    m_retry->setVisible(canRetry);
    m_dismiss->show();
    show();
}

void NoticeBar::showProgress(const QString& text, qint64 done, qint64 total)
{
    m_text->setText(text);
    m_progress->setRange(0, total > 0 ? 100 : 0);
    m_progress->setValue(total > 0 ? static_cast<int>(100 * done / total) : 0);
    m_progress->show();
    m_cancel->show();
    m_retry->hide();
    m_dismiss->hide();
    show();
}

QString NoticeBar::text() const
{
    return isHidden() ? QString() : m_text->text();
}

} // namespace cnm
