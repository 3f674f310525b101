#include "studio/pages/explain/edits/names_panel.h"

#include "spec/catalogue.h"
#include "text/name_list.h"
#include "widgets/trace/words/names_view.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

NamesPanel::NamesPanel(Playback* playback, WhatIf* whatIf)
    : m_whatIf(whatIf), m_required(named(new QLineEdit, tr("Words that the caption must include"))),
      m_ownNames(named(new QPlainTextEdit, tr("Your own names"))),
      m_state(named(faintLabel(), tr("State of your names")))
{
    auto* offers = new NamesView(playback);
    m_required->setPlaceholderText(tr("sunset, red scarf"));
    m_required->setClearButtonEnabled(true);
    m_ownNames->setPlaceholderText(tr("One name a line, such as labradoodle"));
    m_ownNames->setTabChangesFocus(true);
    m_ownNames->setMinimumHeight(48);

    auto* offered = stackOf(
        {faintLabel(tr("Names that OBJECT may copy, and how well each matches"), QFont::DemiBold), {offers, 1}});
    auto* layout = new QVBoxLayout;
    addTo(withoutMargins<QHBoxLayout>(this, 5), {{offered, 3}, 12, {layout, 2}});
    addTo(layout,
          {faintLabel(tr("The caption must include"), QFont::DemiBold),
           rowOf({m_required, button(tr("Include"), tr("The model puts each of them wherever it fits best (Enter)"),
                                     this, [this] { require(); })}),
           4,
           faintLabel(tr("Your own names, for every photo that shows one"), QFont::DemiBold),
           {m_ownNames, 1},
           button(tr("Use These Names"), this, [this] { useNames(); }),
           button(tr("Add from a File…"), this, [this] { openFile(); }),
           m_state});

    connect(offers, &NamesView::chosen, whatIf, [whatIf](const std::string& name) { whatIf->setRequired({name}); });
    connect(m_required, &QLineEdit::returnPressed, this, &NamesPanel::require);
    connect(playback, &Playback::traceChanged, this,
            [this] { m_required->setText(qTexts(m_whatIf->edits().required).join(", ")); });
    connect(m_ownNames, &QPlainTextEdit::textChanged, this,
            [this] { m_state->setText(tr("Choose Use These Names when the list is ready.")); });
    useNames();
}

void NamesPanel::setTypedNames(const QString& text)
{
    m_ownNames->setPlainText(text);
    useNames();
}

void NamesPanel::require()
{
    Words entries;
    for (const QString& entry : m_required->text().split(',')) {
        if (!entry.trimmed().isEmpty()) {
            entries.push_back(entry.simplified().toStdString());
        }
    }
    m_whatIf->setRequired(entries);
}

void NamesPanel::useNames()
{
    try {
        const Words names = parseNameList(typedNames().toStdString(), tr("Your names").toStdString());
        m_state->setText(names.empty()
                             ? tr("The first name that the model lacks downloads a network of %1 MB.")
                                   .arg(publishedWeights(textMatchingOf(defaultBackbone)->tower).bytes / 1'000'000)
                             : tr("In use here and on the Folder page."));
        Q_EMIT namesChanged(names);
    } catch (const Error& error) {
        m_state->setText(error.what());
    }
}

void NamesPanel::openFile()
{
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Add Names"), {}, tr("Lists of names (*.txt *.csv);;All files (*)"));
    if (file.isEmpty()) {
        return;
    }
    try {
        setTypedNames((typedNames().trimmed() + '\n' + qTexts(readNameList(file.toStdString())).join('\n')).trimmed());
    } catch (const Error& error) {
        m_state->setText(error.what());
    }
}

} // namespace cnm::inline studio_pages
