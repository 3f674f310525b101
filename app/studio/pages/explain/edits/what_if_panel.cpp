#include "studio/pages/explain/edits/what_if_panel.h"

#include "text/tokeniser.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/elided_label.h"
#include "widgets/trace/words/candidates_view.h"

#include <QLineEdit>
#include <QToolButton>

namespace cnm::inline studio_pages {

WhatIfPanel::WhatIfPanel(Playback* playback, WhatIf* whatIf) : m_playback(playback), m_whatIf(whatIf)
{
    auto* list = named(new QWidget, tr("Edits in force"));
    m_rows = withoutMargins<QVBoxLayout>(list, 2);
    m_rows->setAlignment(Qt::AlignTop);
    auto* edits = new QVBoxLayout;
    edits->addWidget(plainLabel(list->accessibleName(), 13, QFont::DemiBold));
    edits->addWidget(scrolling(list), 1);
    auto* layout = withoutMargins<QHBoxLayout>(this, 2);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addLayout(layOutWords(), 1);
    layout->addSpacing(20);
    layout->addLayout(edits, 1);
    // Queued, since the click on a row may be what ends that row.
    connect(playback, &Playback::traceChanged, this, &WhatIfPanel::listEdits, Qt::QueuedConnection);
    listEdits();
}

QLayout* WhatIfPanel::layOutWords()
{
    auto* title = new ElidedLabel;
    title->setFont(sizedFont(font(), 13, QFont::DemiBold));
    connect(m_playback, &Playback::stateChanged, title, [=, this] {
        const TraceFrame& frame = m_playback->frame();
        title->setText(frame.trace ? tr("In place of “%1”").arg(qText(frame.wordAt(frame.word).text)) : QString());
    });
    auto* candidates = new CandidatesView(m_playback);
    candidates->setMinimumHeight(candidateRows * 16);
    connect(candidates, &CandidatesView::chosen, m_whatIf, &WhatIf::setWords);
    auto* typed = named(new QLineEdit, tr("Your words"));
    typed->setPlaceholderText(tr("or type your own words"));
    typed->setToolTip(tr("Enter puts them here, and the model writes the rest."));
    setFocusProxy(typed);
    connect(typed, &QLineEdit::textEdited, this, [this] { m_playback->setPlaying(false); });
    connect(typed, &QLineEdit::returnPressed, this, [=, this] {
        const Words own = tokenise(typed->text().toStdString());
        if (const TraceFrame& frame = m_playback->frame(); frame.trace && !own.empty()) {
            Words words = frame.trace->wordTexts();
            words.resize(frame.word);
            words.insert(words.end(), own.begin(), own.end());
            typed->clear();
            m_whatIf->setWords(words, false);
        }
    });
    auto* column = new QVBoxLayout;
    column->addWidget(title);
    column->addWidget(candidates, 1);
    column->addWidget(typed);
    column->addStretch();
    return column;
}

void WhatIfPanel::listEdits()
{
    const auto& trace = m_playback->frame().trace;
    const bool hadFocus = m_rows->parentWidget()->isAncestorOf(window()->focusWidget());
    if (hadFocus) { // Or it would pass to the text field, which swallows the keys.
        findChild<CandidatesView*>()->setFocus();
    }
    emptyOut(m_rows);
    for (const EditInForce& edit : trace ? editsInForce(*trace) : std::vector<EditInForce>()) {
        auto* row = new QWidget;
        auto* line = withoutMargins<QHBoxLayout>(row, 3);
        line->addWidget(plainLabel(edit.text), 1);
        const auto offer = [&](const QString& text, const QString& name, const std::function<void()>& act) {
            auto* tool = named(new QToolButton, name);
            tool->setText(text);
            tool->setToolTip(plainTooltip(name));
            connect(tool, &QToolButton::clicked, this, act);
            line->addWidget(tool);
        };
        if (const int region = edit.hiddenRegion; region != noRegion) {
            offer(tr("Erase"), tr("Erase %1, whose pixels the other regions still see").arg(regionName(*trace, region)),
                  [=, this] { m_whatIf->setErased(region, true); });
        }
        offer(tr("Undo"), tr("Undo %1").arg(edit.text), [=, this] { m_whatIf->takeBack(edit); });
        m_rows->addWidget(row);
    }
    if (m_rows->count() == 0) {
        m_rows->addWidget(faintLabel(tr("None. The caption is the model's own.")));
    }
}

} // namespace cnm::inline studio_pages
