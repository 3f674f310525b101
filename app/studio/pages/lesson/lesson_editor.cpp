#include "studio/pages/lesson/lesson_editor.h"

#include "studio/pages/lesson/live_values.h"
#include "widgets/controls/controls.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>

namespace cnm::inline studio_pages {

LessonEditor::LessonEditor()
    : m_lessonTitle(named(new QLineEdit, tr("The lesson's title"))), m_steps(named(new QListWidget, tr("Steps"))),
      m_title(named(new QLineEdit, tr("The step's title"))), m_text(named(new QPlainTextEdit, tr("The step's text")))
{
    setFixedWidth(270);
    m_lessonTitle->setPlaceholderText(m_lessonTitle->accessibleName());
    m_title->setPlaceholderText(m_title->accessibleName());
    m_text->setPlaceholderText(tr("What should this step say?"));
    m_text->setTabChangesFocus(true);
    m_steps->setDragDropMode(QAbstractItemView::InternalMove);
    m_steps->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_steps->setToolTip(tr("Drag a step to move it"));
    stack().addWidget(m_lessonTitle);
    stack().addWidget(m_steps, 3);
    stack().addLayout(layOutStepButtons());
    stack().addSpacing(6);
    stack().addWidget(m_title);
    stack().addWidget(m_text, 2);
    stack().addWidget(valueButton());

    connect(m_steps, &QListWidget::currentRowChanged, this, &LessonEditor::stepChosen);
    connect(
        m_steps->model(), &QAbstractItemModel::rowsMoved, this,
        [this](const QModelIndex&, int from, int, const QModelIndex&, int before) {
            moveStep(from, before > from ? before - 1 : before);
        },
        Qt::QueuedConnection);
    connect(m_lessonTitle, &QLineEdit::textEdited, this, [this](const QString& text) {
        type(0, [&](Lesson& lesson, LessonStep&) { lesson.title = text.toStdString(); });
    });
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString& text) {
        type(1, [&](Lesson&, LessonStep& step) { step.title = text.toStdString(); });
    });
    connect(m_text, &QPlainTextEdit::textChanged, this,
            [this] { type(2, [&](Lesson&, LessonStep& step) { step.text = m_text->toPlainText().toStdString(); }); });
}

QLayout* LessonEditor::layOutStepButtons()
{
    QHBoxLayout* row =
        rowOf({button(
                   tr("Earlier"), this, [this] { moveStep(m_step, m_step - 1); }, tr("Move this step up")),
               button(
                   tr("Later"), this, [this] { moveStep(m_step, m_step + 1); }, tr("Move this step down")),
               button(tr("Remove"), this, [this] { removeStep(); }, tr("Take this step out. Ctrl+Z brings it back"))});
    row->setSpacing(2);
    return row;
}

QWidget* LessonEditor::valueButton()
{
    auto* insert = new QPushButton(tr("Insert a Live Value"));
    insert->setToolTip(tr("The slide fills it in from the model, and it follows the current word"));
    auto* menu = new QMenu(this);
    for (const LiveValue& value : liveValues) {
        menu->addAction(tr(value.about), this, [this, value] {
            m_text->insertPlainText("{" + qText(std::string(value.name)) + "}");
            m_text->setFocus();
        });
    }
    insert->setMenu(menu);
    return insert;
}

void LessonEditor::showLesson(const Lesson& lesson, int step)
{
    m_lesson = lesson;
    m_step = step;
    const QSignalBlocker quietSteps(m_steps);
    const QSignalBlocker quietText(m_text);
    // The rows stay, since a click that chooses one may go on as a drag.
    while (m_steps->count() != std::ssize(lesson.steps)) {
        m_steps->count() < std::ssize(lesson.steps) ? m_steps->addItem(QString()) : delete m_steps->takeItem(0);
    }
    for (int row = 0; row < m_steps->count(); ++row) {
        m_steps->item(row)->setText(QString::number(row + 1) + ". " + qText(lesson.steps[row].title));
    }
    m_steps->setCurrentRow(step);
    setEnabled(step >= 0);
    const LessonStep& shown = step >= 0 ? lesson.steps.at(step) : LessonStep();
    // Setting the same text again would move the cursor.
    for (const auto& [field, text] :
         {std::pair(m_lessonTitle, qText(lesson.title)), std::pair(m_title, qText(shown.title))}) {
        if (field->text() != text) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    }
    if (m_text->toPlainText() != qText(shown.text)) {
        m_text->setPlainText(qText(shown.text));
    }
}

void LessonEditor::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Escape ? m_steps->setFocus() : event->ignore();
}

void LessonEditor::type(int field, const std::function<void(Lesson&, LessonStep&)>& apply)
{
    Lesson lesson = m_lesson;
    apply(lesson, lesson.steps.at(m_step));
    Q_EMIT changed(tr("Typing"), lesson, m_step, (3 * m_step) + field);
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
