#include "studio/pages/compare/compare_page.h"

#include "trace/differing_words.h"
#include "widgets/controls/card.h"
#include "widgets/trace/photo/narration_line.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/words/caption_view.h"

#include <QGridLayout>
#include <QToolButton>

namespace cnm::inline studio_pages {

ComparePage::ComparePage(Workspace& workspace)
    : Page(workspace, tr("Compare"), tr("Marked words are not in all of the captions · Space pauses · ← → step")),
      m_timeline(new Playback(this)), m_panels(new QGridLayout), m_hint(new QLabel),
      m_transport(new TransportBar(m_timeline))
{
    m_timeline->setObjectName("timeline");
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setWordWrap(true);
    m_hint->setMargin(40);
    m_hint->setFont(sizedFont(font(), 15));
    m_hint->setForegroundRole(QPalette::PlaceholderText);
    m_hint->setTextFormat(Qt::PlainText);
    m_panels->setSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 0);
    layout->addLayout(m_panels, 1);
    layout->addWidget(m_transport);

    connect(&workspace, &Workspace::pinRequested, this,
            [this](const PinnedResult& result) { Q_EMIT this->workspace().statusMessage(pin(result)); });
    connect(&workspace, &Workspace::compareRequested, this,
            [this](const std::vector<PinnedResult>& results, const QString& note) {
                m_pins = results;
                rebuild(note);
                Q_EMIT showRequested();
            });
    rebuild();
}

QString ComparePage::pin(const PinnedResult& result)
{
    if (std::ranges::any_of(m_pins, [&](const PinnedResult& other) { return *other.trace == *result.trace; })) {
        return tr("This result is in Compare already");
    }
    const bool isFull = m_pins.size() == maxPins;
    if (isFull) {
        m_pins.erase(m_pins.begin());
    }
    m_pins.push_back(result);
    rebuild();
    return isFull ? tr("Pinned in place of the oldest of four") : tr("Pinned to Compare");
}

void ComparePage::showEvent(QShowEvent* /*event*/)
{
    m_timeline->setTrace(m_timeline->frame().trace);
}

void ComparePage::hideEvent(QHideEvent* /*event*/)
{
    m_timeline->setPlaying(false);
}

void ComparePage::rebuild(const QString& note)
{
    m_hint->setText(
        !note.isEmpty()
            ? note
            : tr("In Explain, pin a result with P. Then swap the backbone, the attention type or the model, and "
                 "pin again. Up to four play side by side here."));
    while (const std::unique_ptr<QLayoutItem> item{m_panels->takeAt(0)}) {
        item->widget()->hide();
        if (item->widget() != m_hint) {
            item->widget()->deleteLater();
        }
    }
    std::vector<std::vector<std::string>> captions;
    std::shared_ptr<const Trace> longest;
    for (const PinnedResult& pin : m_pins) {
        captions.push_back(pin.trace->wordTexts());
        longest = longest && longest->words.size() >= pin.trace->words.size() ? longest : pin.trace;
    }
    const auto differences = differingWords(captions);
    const int count = static_cast<int>(m_pins.size());
    for (int index = 0; index < count; ++index) {
        m_panels->addWidget(panelOf(index, differences[index]), index / 2, index % 2);
    }
    if (count < 2) {
        m_panels->addWidget(m_hint, 0, count);
        m_hint->show();
    }
    m_panels->setColumnStretch(0, 1);
    m_panels->setColumnStretch(1, count > 0 ? 1 : 0);
    m_transport->setVisible(count > 0);
    m_timeline->setTrace(longest);
    m_timeline->setPlaying(isVisible());
    setWindowTitle(count > 0 ? tr("Compare (%1)").arg(count) : tr("Compare"));
}

QWidget* ComparePage::panelOf(size_t index, const std::vector<bool>& differs)
{
    const PinnedResult& pin = m_pins[index];
    auto* card = new Card;
    auto* own = new Playback(card);
    auto* photo = new PhotoView(own);
    auto* caption = new CaptionView(own);
    photo->setPhoto(pin.photo);
    photo->setMinimumSize(160, 110);
    own->setTrace(pin.trace);
    own->seek(0);
    own->revealAll();
    caption->markWords(differs);
    connect(m_timeline, &Playback::stateChanged, own, [this, own] { own->seek(m_timeline->frame().word); });
    connect(own, &Playback::stateChanged, m_timeline, [this, own] {
        // A click on a word moves the timeline. A short caption that waits on its last word does not.
        if (own->frame().word != std::min(m_timeline->frame().word, own->frame().wordCount() - 1)) {
            m_timeline->seek(own->frame().word);
        }
    });

    auto* title = new QLabel(pin.title);
    title->setTextFormat(Qt::PlainText);
    title->setFont(sizedFont(font(), 13, QFont::DemiBold));
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* unpin = new QToolButton;
    unpin->setText(tr("Unpin"));
    unpin->setAutoRaise(true);
    connect(unpin, &QToolButton::clicked, this, [this, index] {
        m_pins.erase(m_pins.begin() + static_cast<ptrdiff_t>(index));
        rebuild();
    });
    auto* top = new QHBoxLayout;
    top->addWidget(title, 1);
    top->addWidget(unpin);
    // In two rows of panels, there is more room beside a photo than under it.
    const bool isLow = m_pins.size() > 2;
    auto* body = new QBoxLayout(isLow ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    body->addWidget(photo, 1);
    auto* words = new QVBoxLayout;
    words->addStretch();
    words->addWidget(caption);
    words->addStretch();
    body->addLayout(words, isLow ? 1 : 0);
    card->stack().addLayout(top);
    card->stack().addLayout(body, 1);
    card->stack().addWidget(new NarrationLine(own));
    return card;
}

} // namespace cnm::inline studio_pages
