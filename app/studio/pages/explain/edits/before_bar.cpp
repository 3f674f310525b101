#include "studio/pages/explain/edits/before_bar.h"

#include "trace/word_alignment.h"
#include "widgets/controls/controls.h"
#include "widgets/painters/edit_description.h"

#include <QToolButton>

namespace cnm::inline studio_pages {
namespace {

/// Otherwise a caption that still speaks of a hidden dog looks like a fault.
QString noteOnHiding(const Trace& trace)
{
    const Edits& edits = trace.edits;
    const auto region =
        std::ranges::find_if(edits.hiddenRegions, [&](int one) { return one > 0 && !edits.erased.contains(one); });
    if (region == edits.hiddenRegions.end()) {
        return {};
    }
    return QObject::tr("<br>The other regions still see its pixels. <a href=\"%1\">Erase %2</a> to grey them out.")
        .arg(QString::number(*region), regionName(trace, *region).toHtmlEscaped());
}

} // namespace

BeforeBar::BeforeBar(WhatIf* whatIf) : m_text(named(plainLabel(), tr("Before the edits")))
{
    m_text->setTextFormat(Qt::RichText);
    // The only link is the offer to erase, and it holds the region's index.
    connect(m_text, &QLabel::linkActivated, whatIf,
            [whatIf](const QString& region) { whatIf->setErased(region.toInt(), true); });
    QUndoStack& history = whatIf->history();
    auto* row = withoutMargins<QHBoxLayout>(this, 2);
    row->addWidget(m_text, 1);
    const auto tool = [&](const QString& text, const std::function<void()>& clicked) {
        auto* made = new QToolButton;
        made->setText(text);
        connect(made, &QToolButton::clicked, this, clicked);
        row->addWidget(made);
        return made;
    };
    connect(&history, &QUndoStack::canUndoChanged, tool(tr("Undo"), [&history] { history.undo(); }),
            &QWidget::setEnabled);
    QToolButton* redo = tool(tr("Redo"), [&history] { history.redo(); });
    redo->setEnabled(false);
    connect(&history, &QUndoStack::canRedoChanged, redo, &QWidget::setEnabled);
    tool(tr("Reset"), [whatIf] { whatIf->reset(); });
    hide();
}

std::vector<bool> BeforeBar::compare(const Trace* before, const Trace* after)
{
    const bool isEdited = after != nullptr && after->edits != Edits();
    setVisible(isEdited);
    if (!isEdited) {
        return {};
    }
    for (QToolButton* tool : findChildren<QToolButton*>()) {
        tool->setVisible(before != nullptr);
    }
    const QString edits = tr("<b>What if:</b> %1").arg(describeEdits(*after).toHtmlEscaped());
    if (before == nullptr) {
        m_text->setText(edits);
        return {};
    }
    const auto isGone = differingWords(before->wordTexts(), after->wordTexts());
    QStringList words;
    for (size_t word = 0; word < before->words.size(); ++word) {
        const QString text = qText(before->words[word].text).toHtmlEscaped();
        words << (isGone[word] ? "<s>" + text + "</s>" : text);
    }
    m_text->setText(edits +
                    tr("<br><b>Before:</b> %1%2")
                        .arg(words.join(' '), before->caption() == after->caption() ? tr(" <i>(no change)</i>") : "") +
                    noteOnHiding(*after));
    return differingWords(after->wordTexts(), before->wordTexts());
}

} // namespace cnm::inline studio_pages
