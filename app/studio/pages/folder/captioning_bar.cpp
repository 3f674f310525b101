#include "studio/pages/folder/captioning_bar.h"

#include "folder/word_fix.h"
#include "text/tokeniser.h"
#include "widgets/access/announcement.h"

namespace cnm::inline studio_pages {

CaptioningBar::CaptioningBar(CaptionService* service, FolderModel* model)
    : m_captioner(new FolderCaptioner(service, model, this)), m_prefix(named(new QLineEdit, tr("Required beginning"))),
      m_banned(named(new QLineEdit, tr("Banned words"))), m_starters(new QWidget), m_running(new QWidget),
      m_progress(named(new QProgressBar, tr("Progress"))), m_pause(button(tr("Pause"), this, [this] {
          m_captioner->isRunning() ? m_captioner->pause() : m_captioner->resume();
      }))
{
    m_prefix->setPlaceholderText(tr("Must begin with…"));
    m_prefix->setToolTip(tr("For the next run only. With a full stop, it is the whole caption."));
    m_banned->setPlaceholderText(tr("Banned words"));
    m_banned->setToolTip(tr("For the next run only."));
    m_starters->setLayout(rowOf(
        {button(tr("Caption All"), tr("Those that have no caption yet, with the model chosen in Explain (Ctrl+G)"),
                this, [this] { Q_EMIT requested(false); }),
         button(tr("Caption Selection"),
                tr("Again if need be, also after a rejection. An approved or edited caption stays. (Ctrl+Shift+G)"),
                this, [this] { Q_EMIT requested(true); }),
         m_prefix, m_banned}));
    m_running->setLayout(rowOf({m_progress, m_pause, button(tr("Cancel"), this, [this] { m_captioner->cancel(); })}));
    auto* row = withoutMargins<QHBoxLayout>(this);
    for (QWidget* part : {m_starters, m_running}) {
        part->layout()->setContentsMargins({});
        row->addWidget(part);
    }
    connect(m_captioner, &FolderCaptioner::progressed, this, &CaptioningBar::showProgress);
    m_running->hide();
}

void CaptioningBar::start(const std::vector<size_t>& records, const ModelChoice& modelChoice)
{
    Edits edits = editsToContinue(m_prefix->text());
    std::ranges::copy(tokenise(m_banned->text().toStdString()), std::inserter(edits.banned, edits.banned.end()));
    requireConsistent(edits);
    m_captioner->start(records, modelChoice, edits, m_prefix->text());
    m_prefix->clear();
    m_banned->clear();
}

void CaptioningBar::showProgress()
{
    const bool isOver = m_captioner->left() == 0;
    if (isOver == m_starters->isHidden()) {
        announce(this, isOver ? tr("Captioning has ended") : tr("Captioning has begun"));
    }
    m_starters->setVisible(isOver);
    m_running->setVisible(!isOver);
    m_progress->setRange(0, static_cast<int>(m_captioner->total()));
    m_progress->setValue(static_cast<int>(m_captioner->total() - m_captioner->left()));
    m_progress->setFormat(m_captioner->status());
    m_pause->setText(m_captioner->isRunning() ? tr("Pause") : tr("Resume"));
}

} // namespace cnm::inline studio_pages
