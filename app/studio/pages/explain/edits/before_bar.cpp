#include "studio/pages/explain/edits/before_bar.h"

#include "trace/word_alignment.h"
#include "widgets/access/announcement.h"

namespace cnm::inline studio_pages {
namespace {

QString wordsWhere(const Trace& trace, const std::function<bool(const Word&)>& holds)
{
    QStringList words;
    for (const Word& word : trace.words) {
        if (holds(word)) {
            words << "“" + qText(word.text) + "”";
        }
    }
    words.removeDuplicates();
    return words.join(", ");
}

QString verdictOnGiven(const Trace& trace)
{
    if (!trace.words.front().account) {
        return tr("This model cannot check a caption against the photo. The default model can.");
    }
    if (std::ranges::none_of(trace.words, [](const Word& word) { return word.confidence.has_value(); })) {
        return tr("It has no thing or colour that the model can check.");
    }
    const QString assumed = wordsWhere(trace, &Word::assumed);
    const QString unchecked = wordsWhere(trace, [](const Word& word) { return word.unknown && !word.confidence; });
    return (assumed.isEmpty() ? tr("The photo bears out the things and colours that were checked.")
                              : tr("The photo does not bear out %1.").arg(assumed)) +
           (unchecked.isEmpty() ? "" : tr(" The model does not know %1.").arg(unchecked));
}

} // namespace

BeforeBar::BeforeBar(WhatIf* whatIf)
    : m_text(plainLabel()), m_canReset(whatIf != nullptr),
      m_reset(button(tr("Reset"), tr("Go back to the model's own caption"), this, [whatIf] { whatIf->reset(); }))
{
    m_text->setTextFormat(Qt::RichText);
    m_text->setAlignment(Qt::AlignCenter);
    m_reset->setFocusPolicy(Qt::NoFocus); // The Edit menu has it too.
    addTo(withoutMargins<QHBoxLayout>(this, 2), {{m_text, 1}, m_reset});
    hide();
}

std::vector<bool> BeforeBar::compare(const Trace* before, const Trace* after)
{
    const bool isEdited = after != nullptr && after->edits != Edits();
    setVisible(isEdited);
    if (!isEdited) {
        return {};
    }
    m_reset->setVisible(m_canReset && before != nullptr);
    QString text = tr("<b>What if:</b> %1").arg(describeEdits(*after).toHtmlEscaped());
    std::vector<bool> marks;
    if (after->edits.isExact) {
        text += ". <b>" + verdictOnGiven(*after).toHtmlEscaped() + "</b>";
        announce(m_text, verdictOnGiven(*after));
        std::ranges::transform(after->words, std::back_inserter(marks), &Word::assumed);
    } else if (before != nullptr) {
        const auto isGone = differingWords(before->wordTexts(), after->wordTexts());
        QStringList words;
        for (size_t word = 0; word < before->words.size(); ++word) {
            const QString own = qText(before->words[word].text).toHtmlEscaped();
            words << (isGone[word] ? "<s>" + own + "</s>" : own);
        }
        text += tr(" &nbsp; &nbsp; <b>Before:</b> %1%2")
                    .arg(words.join(' '), before->caption() == after->caption() ? tr(" <i>(no change)</i>") : "");
        marks = differingWords(after->wordTexts(), before->wordTexts());
    }
    m_text->setText(text);
    return marks;
}

} // namespace cnm::inline studio_pages
