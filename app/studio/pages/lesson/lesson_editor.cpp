#include "studio/pages/lesson/lesson_editor.h"

#include "studio/pages/lesson/live_values.h"

#include <QKeyEvent>

namespace cnm::inline studio_pages {

LessonEditor::LessonEditor()
    : m_lessonTitle(named(new QLineEdit, tr("The lesson's title"))), m_stepFields(new QWidget),
      m_title(named(new QLineEdit, tr("The step's title"))), m_text(named(new QPlainTextEdit, tr("The step's text"))),
      m_notes(named(new QPlainTextEdit, tr("The speaker's notes"))), m_values(new QPushButton(tr("Live Value")))
{
    setFixedWidth(270);
    m_lessonTitle->setPlaceholderText(m_lessonTitle->accessibleName());
    m_title->setPlaceholderText(m_title->accessibleName());
    m_text->setPlaceholderText(tr("What should this step say?"));
    m_notes->setPlaceholderText(tr("Notes for you, which the slide does not show"));
    m_text->setTabChangesFocus(true);
    m_notes->setTabChangesFocus(true);
    addTo(withoutMargins<QVBoxLayout>(m_stepFields, 4), {m_lessonTitle,
                                                         faintLabel(tr("This step"), QFont::DemiBold),
                                                         m_title,
                                                         {m_text, 3},
                                                         layOutTextButtons(),
                                                         {m_notes, 2},
                                                         layOutStepButtons()});
    add({{m_stepFields, 1},
         6,
         rowOf({button(tr("Add a Title"), tr("Add a title slide after this step"), this,
                       [this] { Q_EMIT wordsWanted(LessonView::Title); }),
                button(tr("Add Text"), tr("Add a slide of only words after this step"), this,
                       [this] { Q_EMIT wordsWanted(LessonView::Text); })})});

    connect(m_lessonTitle, &QLineEdit::textEdited, this, [this](const QString& text) {
        type(0, [&](Lesson& lesson, LessonStep&) { lesson.title = text.toStdString(); });
    });
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString& text) {
        type(1, [&](Lesson&, LessonStep& step) { step.title = text.toStdString(); });
    });
    connect(m_text, &QPlainTextEdit::textChanged, this,
            [this] { type(2, [&](Lesson&, LessonStep& step) { step.text = m_text->toPlainText().toStdString(); }); });
    connect(m_notes, &QPlainTextEdit::textChanged, this,
            [this] { type(3, [&](Lesson&, LessonStep& step) { step.notes = m_notes->toPlainText().toStdString(); }); });
}

QLayout* LessonEditor::layOutStepButtons()
{
    QHBoxLayout* row =
        rowOf({button(tr("Earlier"), tr("Move this step up. You can also drag its thumbnail"), this,
                      [this] { moveStep(m_step, m_step - 1); }),
               button(tr("Later"), tr("Move this step down"), this, [this] { moveStep(m_step, m_step + 1); }),
               button(tr("Remove"), tr("Take this step out. Ctrl+Z brings it back"), this, [this] { removeStep(); })});
    row->setSpacing(2);
    return row;
}

QLayout* LessonEditor::layOutTextButtons()
{
    m_text->addAction(tr("Bold"), QKeySequence::Bold, this, &LessonEditor::toggleBold)
        ->setShortcutContext(Qt::WidgetShortcut);
    m_values->setToolTip(tr("The slide fills it in from the model, and it follows the current word"));
    auto* menu = new QMenu(this);
    for (const LiveValue& value : liveValues) {
        menu->addAction(tr(value.about), this, [this, value] {
            m_text->insertPlainText("{" + qText(std::string(value.name)) + "}");
            m_text->setFocus();
        });
    }
    m_values->setMenu(menu);
    return rowOf({button(tr("Bold"), tr("Make the selected words bold, or plain again (Ctrl+B)"), this,
                         [this] { toggleBold(); }),
                  m_values});
}

void LessonEditor::showLesson(const Lesson& lesson, int step)
{
    m_lesson = lesson;
    m_step = step;
    m_stepFields->setEnabled(step >= 0);
    const LessonStep& shown = step >= 0 ? lesson.steps.at(step) : LessonStep();
    // Setting the same text again would move the cursor.
    for (const auto& [field, text] :
         {std::pair(m_lessonTitle, qText(lesson.title)), std::pair(m_title, qText(shown.title))}) {
        if (field->text() != text) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    }
    for (const auto& [field, text] : {std::pair(m_text, qText(shown.text)), std::pair(m_notes, qText(shown.notes))}) {
        if (const QSignalBlocker quiet(field); field->toPlainText() != text) {
            field->setPlainText(text);
        }
    }
    m_values->setEnabled(!shown.hasOnlyWords());
}

void LessonEditor::focusTitle()
{
    m_title->setFocus();
    m_title->selectAll();
}

void LessonEditor::toggleBold()
{
    QTextCursor cursor = m_text->textCursor();
    if (!cursor.hasSelection()) {
        cursor.select(QTextCursor::WordUnderCursor);
    }
    const QString selected = cursor.selectedText();
    const QString words = selected.trimmed();
    const int start = cursor.selectionStart() + static_cast<int>(selected.indexOf(words));
    const int end = start + static_cast<int>(words.size());
    const QString whole = m_text->toPlainText();
    const int around = whole.left(start).endsWith("**") && whole.mid(end).startsWith("**") ? 2 : 0;
    if (!words.isEmpty()) {
        cursor.setPosition(start - around);
        cursor.setPosition(end + around, QTextCursor::KeepAnchor);
        cursor.insertText(around > 0 || words.contains("**") ? QString(words).remove("**") : "**" + words + "**");
    }
    m_text->setFocus();
}

void LessonEditor::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Escape ? Q_EMIT left() : event->ignore();
}

void LessonEditor::type(int field, const std::function<void(Lesson&, LessonStep&)>& apply)
{
    Lesson lesson = m_lesson;
    apply(lesson, lesson.steps.at(m_step));
    Q_EMIT changed(tr("Typing"), lesson, m_step, (4 * m_step) + field);
}

void LessonEditor::moveStep(int from, int to)
{
    if (to >= 0 && to < std::ssize(m_lesson.steps)) {
        Lesson lesson = m_lesson;
        lesson.steps.erase(lesson.steps.begin() + from);
        lesson.steps.insert(lesson.steps.begin() + to, m_lesson.steps.at(from));
        Q_EMIT changed(tr("Moving a Step"), lesson, to, -1);
    }
}

void LessonEditor::removeStep()
{
    Lesson lesson = m_lesson;
    lesson.steps.erase(lesson.steps.begin() + m_step);
    Q_EMIT changed(tr("Removing a Step"), lesson, m_step, -1);
}

} // namespace cnm::inline studio_pages
