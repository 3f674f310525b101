#include "studio/pages/explain/side_panel.h"

#include "studio/pages/explain/edits/edit_list.h"
#include "studio/pages/explain/edits/part_edits.h"
#include "studio/pages/explain/model_panel.h"
#include "text/tokeniser.h"
#include "widgets/trace/words/account_view.h"

#include <QKeyEvent>
#include <QPointer>

namespace cnm::inline studio_pages {
namespace {

constexpr int narrowestPanel = 400;
constexpr std::array viewOfTab{SideView::Why, SideView::WhatIf, SideView::Swap};

} // namespace

SidePanel::SidePanel(Playback* playback, WhatIf* whatIf, ModelPanel* modelPanel, QWidget* swapPanel)
    : m_playback(playback), m_whatIf(whatIf), m_tabs(named(new QTabBar, tr("Views"))), m_headline(plainLabel()),
      m_lead(faintLabel()), m_picture(new OverviewView(playback)), m_why(layOutWhy()),
      m_parts(new PartPanel(playback, whatIf, modelPanel->beamChooser())),
      m_edits(scrolling(new EditList(playback, whatIf))), m_swap(scrolling(swapPanel))
{
    for (const auto& [title, tip] : {std::pair(tr("Why"), tr("See why the model chose this word")),
                                     std::pair(tr("What if"), tr("Change the model's run (W)")),
                                     std::pair(tr("Swap"), tr("Try another backbone or attention type (S)"))}) {
        m_tabs->setTabToolTip(m_tabs->addTab(title), tip);
    }
    m_tabs->setFocusPolicy(Qt::NoFocus);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setExpanding(false);
    addTo(withoutMargins<QVBoxLayout>(this, 2), {rowOf({m_tabs, {modelPanel, 1}}),
                                                 4,
                                                 m_headline,
                                                 m_lead,
                                                 {m_picture, 240},
                                                 {m_why, 116},
                                                 {m_edits, 116},
                                                 {m_parts, 220},
                                                 {m_swap, 1}});
    setMinimumWidth(narrowestPanel);

    m_picture->setHint([this](const OverviewBox& box) {
        return m_view == SideView::WhatIf ? editHintOf(box) : tr("Click to look inside.");
    });
    connect(m_picture, &OverviewView::chosen, this, [this](const OverviewBox& box, QPoint point) {
        m_view == SideView::WhatIf ? editPart(box, point, *m_whatIf, *m_playback) : openPart(box);
    });
    connect(m_picture, &OverviewView::menuRequested, this,
            [this](const OverviewBox& box, QPoint point) { offerEdits(box, point, *m_whatIf, *m_playback); });
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this](int tab) { showView(viewOfTab.at(std::max(tab, 0))); });
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int tab) { showView(viewOfTab.at(tab)); });
    connect(m_parts, &PartPanel::viewRequested, this, [this](SideView view) { showView(view); });
    connect(playback, &Playback::traceChanged, this, &SidePanel::showLead);
    showView(SideView::Why);
}

QWidget* SidePanel::layOutWhy()
{
    auto* sentence = named(new QLineEdit, tr("Check a caption"));
    sentence->setPlaceholderText(tr("Type or paste any sentence, and press Enter"));
    sentence->setToolTip(tr("Mark the things and colours of any sentence that the photo does not bear out"));
    connect(sentence, &QLineEdit::returnPressed, this, [=, this] {
        if (const Words words = tokenise(sentence->text().toStdString()); !words.empty()) {
            m_whatIf->setWords(words, true);
            Q_EMIT typingEnded();
        }
    });
    auto* why = new QWidget;
    auto* links = new QHBoxLayout;
    const auto link = [&](const QString& text, const QString& tip, const std::function<void()>& clicked) {
        auto* tool = new QToolButton;
        tool->setText(text);
        tool->setToolTip(tip);
        tool->setFocusPolicy(Qt::TabFocus);
        connect(tool, &QToolButton::clicked, this, clicked);
        links->addWidget(tool);
    };
    link(tr("Check the Word"), tr("See what the word loses without each region and each module"),
         [this] { showView(SideView::Check); });
    link(tr("Check a Caption"), sentence->toolTip(), [=, this] {
        m_playback->setPlaying(false);
        sentence->show();
        sentence->selectAll();
        sentence->setFocus();
    });
    // Queued, so that the focus has gone where it was sent.
    connect(this, &SidePanel::typingEnded, sentence, &QWidget::hide, Qt::QueuedConnection);
    // The buttons share the line of the account's question, and the field covers its verdict.
    auto* layout = withMargins<QGridLayout>(why, {0, 8, 0, 0}, 2);
    layout->setRowMinimumHeight(0, 2);
    layout->setRowStretch(1, 1);
    auto* account = new AccountView(m_playback);
    layout->addWidget(account, 1, 0);
    layout->addLayout(links, 0, 0, 2, 1, Qt::AlignTop | Qt::AlignRight);
    layout->addWidget(sentence, 1, 0, Qt::AlignBottom);
    account->lower();
    sentence->setMinimumHeight(34);
    sentence->hide();
    return why;
}

void SidePanel::setPhoto(const QImage& photo)
{
    m_picture->setPhoto(photo);
    m_parts->setPhoto(photo);
}

void SidePanel::showView(SideView view, std::optional<DiagramPart> part)
{
    const auto tab = std::ranges::find(viewOfTab, view) - viewOfTab.begin();
    const bool isPart = tab == std::ssize(viewOfTab);
    const bool hasPicture = view == SideView::Why || view == SideView::WhatIf || view == SideView::Equations;
    const QPointer<QWidget> focused = window()->focusWidget();
    const bool hadFocus = isAncestorOf(focused);
    m_view = view;
    if (isPart) {
        m_parts->open(view, part.value_or(m_parts->part()));
    }
    m_headline->setVisible(hasPicture && !isPart);
    m_lead->setVisible(hasPicture && !isPart);
    m_picture->setVisible(hasPicture);
    m_picture->markOpen(view == SideView::Equations ? std::optional(m_parts->part()) : std::nullopt);
    m_why->setVisible(view == SideView::Why);
    m_edits->setVisible(view == SideView::WhatIf);
    m_parts->setVisible(isPart);
    m_swap->setVisible(view == SideView::Swap);
    // What is hidden hands the focus on, perhaps to a text field, which would then swallow the keys.
    if (hadFocus && window()->focusWidget() != focused) {
        isPart ? m_parts->setFocus() : Q_EMIT typingEnded();
    }
    const QSignalBlocker onlyShown(m_tabs);
    m_tabs->setCurrentIndex(isPart ? 0 : static_cast<int>(tab));
    showLead();
    Q_EMIT viewChanged();
}

void SidePanel::openPart(const OverviewBox& box)
{
    if (box.part == ModelPart::Regions || box.part == ModelPart::Word) {
        showView(box.part == ModelPart::Word ? SideView::Beam : SideView::Names);
    } else {
        showView(box.module == Module::Relation ? SideView::Heads : SideView::Equations, equationsOfPart(box));
    }
}

void SidePanel::showLead()
{
    const auto& trace = m_playback->frame().trace;
    const auto say = [this](const QString& headline, const QString& lead) {
        m_headline->setText(headline);
        m_lead->setText(lead);
    };
    if (m_view == SideView::WhatIf) {
        say(tr("Change something, and the model writes again"),
            tr("Click a word to change it, a box to hide it, or a module to mute it. A right click has more."));
    } else if (trace && trace->grid.cells() > 0) {
        say(tr("A classical decoder captions a photo without modules"),
            tr("One network looks at a grid of cells, and chooses every word. Click any part."));
    } else if (trace && trace->layout().empty()) {
        say(tr("This model captions a photo without a controller"),
            tr("The same module speaks for every word. Click any part."));
    } else {
        say(tr("CNM captions a photo by collocating neural modules"),
            tr("For each word, a controller picks which of these small networks speaks. Click any part."));
    }
}

void SidePanel::resizeEvent(QResizeEvent* /*event*/)
{
    const double zoom = std::clamp(std::min(width() / 620.0, height() / 490.0), 0.85, 1.7);
    m_headline->setFont(sizedFont(font(), qRound(17 * zoom), QFont::DemiBold));
    m_lead->setFont(sizedFont(font(), qRound(12.5 * zoom)));
    m_lead->setContentsMargins(0, 0, 0, height() < 420 ? 0 : qRound(8 * zoom * zoom));
    m_why->setFont(sizedFont(font(), qRound(12 * zoom)));
    m_tabs->setFont(sizedFont(font(), qRound(std::min(14 * zoom, 20.0)), QFont::DemiBold));
}

void SidePanel::keyPressEvent(QKeyEvent* event)
{
    auto* focusedButton = qobject_cast<QAbstractButton*>(focusWidget());
    if (event->key() == Qt::Key_Escape && focusWidget() != nullptr &&
        focusWidget()->testAttribute(Qt::WA_InputMethodEnabled)) {
        Q_EMIT typingEnded();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && focusedButton != nullptr) {
        focusedButton->click(); // Space belongs to the playback.
    } else {
        event->ignore();
    }
}

} // namespace cnm::inline studio_pages
