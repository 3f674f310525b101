#include "studio/pages/study/design/wording_form.h"

#include "base/files.h"
#include "study/labels.h"

namespace cnm::inline studio_pages {
namespace {

void replaceText(QPlainTextEdit& edit, const QString& text)
{
    if (edit.document()->isEmpty()) {
        edit.setPlainText(text);
    } else if (edit.toPlainText() != text) {
        edit.selectAll();
        edit.insertPlainText(text);
        edit.moveCursor(QTextCursor::Start);
    }
}

} // namespace

QString linesOf(const std::vector<Criterion>& criteria)
{
    QStringList lines;
    for (const Criterion& criterion : criteria) {
        lines << qText(criterionToText(criterion)).simplified();
    }
    return lines.join(criteria.empty() || criteria.front().scale.empty() ? "\n" : "\n\n");
}

WordingForm::WordingForm(const QString& prefix)
    : m_aboutCriteria(faintLabel()), m_criteria(named(new QPlainTextEdit, prefix + tr("Criteria"))),
      m_instructions(named(new QPlainTextEdit, prefix + tr("Instructions"))),
      m_consent(named(new QPlainTextEdit, prefix + tr("Consent text"))),
      m_tags(named(new QLineEdit, prefix + tr("Kinds of error"))),
      m_code(named(new QLineEdit, prefix + tr("Completion code"))), m_fields(new QFormLayout)
{
    auto* layout = withoutMargins<QVBoxLayout>(this, 4);
    for (const auto& [edit, about] :
         {std::pair(m_criteria, m_aboutCriteria), std::pair(m_instructions, faintLabel(tr("Instructions"))),
          std::pair(m_consent, faintLabel(tr("Consent")))}) {
        edit->setTabChangesFocus(true);
        edit->setMinimumHeight(44);
        addTo(layout, {about, {edit, edit == m_criteria ? 2 : 1}});
    }
    m_tags->setPlaceholderText(tr("Kinds of error, with semicolons between them"));
    m_tags->setToolTip(m_tags->placeholderText());
    m_code->setPlaceholderText(tr("Optional: a platform's code, or its URL"));
    m_fields->addRow(tr("Kinds of error"), m_tags);
    m_fields->addRow(tr("Completion code"), m_code);
    addTo(layout, {m_fields, button(tr("Reword the Buttons…"), this, [this] { askForLabels(); })});
    connect(m_criteria, &QPlainTextEdit::textChanged, this, &WordingForm::criteriaChanged);
}

void WordingForm::showDesign(const StudyDesign& design)
{
    m_aboutCriteria->setText(design.task == StudyTask::Pairs
                                 ? tr("Criteria, one to a line, as “name: question”")
                                 : tr("Criteria, one to a line, as “name: question | 1 = poor | 2 = good”"));
    setTypedCriteria(linesOf(design.criteria));
    replaceText(*m_instructions, qText(design.instructions));
    replaceText(*m_consent, qText(design.consent));
    QStringList tags;
    std::ranges::transform(m_shownTags = design.errorTags, std::back_inserter(tags), qText);
    m_tags->setText(tags.join("; "));
    m_tags->setCursorPosition(0);
    m_fields->setRowVisible(m_tags, design.marksErrors);
    m_code->setText(qText(design.completionCode));
    m_labels = design.labels;
}

void WordingForm::readInto(StudyDesign& design) const
{
    design.instructions = m_instructions->toPlainText().toStdString();
    design.consent = m_consent->toPlainText().toStdString();
    design.completionCode = m_code->text().trimmed().toStdString();
    design.labels = m_labels;
    design.errorTags = m_shownTags; // One from the command line may hold a semicolon.
    if (m_tags->isModified()) {
        design.errorTags.clear();
        for (const QString& tag : m_tags->text().trimmed().split(';', Qt::SkipEmptyParts)) {
            design.errorTags.push_back(tag.trimmed().toStdString());
        }
    }
    design.criteria.clear();
    for (const std::string& line : splitLines(typedCriteria().toStdString())) {
        if (!trimmed(line).empty()) {
            design.criteria.push_back(parseCriterion(line));
        }
    }
}

void WordingForm::askForLabels()
{
    QDialog dialog(this);
    dialog.setWindowTitle(tr("Buttons and Messages"));
    dialog.resize(720, 560);
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    std::map<std::string, QLineEdit*> edits;
    for (const auto& [name, usual] : usualLabels) {
        QLineEdit* edit = edits[name] = new QLineEdit(m_labels.contains(name) ? qText(m_labels.at(name)) : "");
        edit->setPlaceholderText(usual);
        form->addRow(name, edit);
    }
    QDialogButtonBox* buttons = buttonsOf(&dialog);
    addTo(new QVBoxLayout(&dialog), {scrolling(fields), buttons});
    if (dialog.exec() == QDialog::Accepted) {
        for (const auto& [name, edit] : edits) {
            m_labels[name] = edit->text().trimmed().toStdString();
        }
        std::erase_if(m_labels, [](const auto& label) { return label.second.empty(); });
    }
}

void WordingForm::setTypedCriteria(const QString& text)
{
    replaceText(*m_criteria, text);
}

} // namespace cnm::inline studio_pages
