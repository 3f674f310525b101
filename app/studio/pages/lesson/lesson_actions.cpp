// The menus of the Lesson page, the changes to My Lesson, and the ways in which a lesson leaves the window.
#include "studio/pages/lesson/lesson_page.h"

#include "base/files.h"
#include "export/saved_trace.h"
#include "studio/common/kept_json.h"
#include "studio/common/save_dialog.h"
#include "studio/common/undo_step.h"
#include "studio/pages/lesson/lesson_editor.h"
#include "studio/pages/lesson/lesson_export.h"
#include "studio/pages/lesson/lesson_slide.h"
#include "studio/pages/lesson/text_lesson.h"
#include "text/photo_names.h"

#include <QProgressDialog>

namespace cnm::inline studio_pages {
namespace {

/// A lesson is passed on, so it holds no folder's name.
LessonStep asSavedStep(LessonStep step)
{
    for (KeptResult& result : step.results) {
        result.photo = asSaved(result.photo);
        for (std::shared_ptr<const Trace>* trace : {&result.trace, &result.unedited}) {
            *trace = *trace ? std::make_shared<const Trace>(withoutFolders(**trace)) : nullptr;
        }
    }
    step.edits = {};
    step.photo.clear();
    return step;
}

Lesson asSavedLesson(Lesson lesson)
{
    std::ranges::transform(lesson.steps, lesson.steps.begin(), asSavedStep);
    return lesson;
}

} // namespace

void LessonPage::addCommonActions(QMenu* /*file*/, QMenu* help)
{
    help->addAction(tr("Take the &Lesson"), QKeySequence::HelpContents, this, &LessonPage::takeBuiltIn);
}

void LessonPage::takeBuiltIn()
{
    if (m_file != builtInLesson()) {
        open(builtInLesson());
    } else if (m_showsMine) {
        showLesson(false, m_playedStep);
    }
    Q_EMIT showRequested();
}

void LessonPage::fillMenus(const PageMenus& menus)
{
    QMenu* file = menus.file;
    const auto saving = [this](const QString& title, const QString& filter) {
        return [=, this] { askAndSave(title, filter); };
    };
    asTool(file->addAction(tr("&Save Lesson…"), QKeySequence::Save, this,
                           saving(tr("Save the Lesson"), tr("Lesson (*.cnmlesson)"))),
           tr("Save…"),
           tr("Save one file with the photos and captions, which plays on any computer that has CNM Studio"));
    asTool(file->addAction(tr("Export as &PDF Slides…"), Qt::CTRL | Qt::Key_P, this,
                           saving(tr("Export Slides"), tr("Slides (*.pdf)"))),
           tr("PDF…"), tr("Export a page for each step"));
    asTool(file->addAction(tr("Export as a &Web Page…"), Qt::CTRL | Qt::Key_E, this,
                           saving(tr("Export a Web Page"), tr("Web page (*.html)"))),
           tr("Web Page…"), tr("Export one page that students can click through, without a network"));
}

void LessonPage::addKeys()
{
    addAction(tr("Reload the Lesson's File"), Qt::CTRL | Qt::Key_R, this, [this] { open(m_file); });
    addAction(tr("Next Step"), this, [this] { step(1); })->setShortcuts({Qt::Key_PageDown, Qt::Key_Right});
    addAction(tr("Previous Step"), this, [this] { step(-1); })->setShortcuts({Qt::Key_PageUp, Qt::Key_Left});
    addAction(tr("Next Word"), Qt::SHIFT | Qt::Key_Right, this, [this] { m_slide->stepWord(1); });
    addAction(tr("Previous Word"), Qt::SHIFT | Qt::Key_Left, this, [this] { m_slide->stepWord(-1); });
    addAction(tr("Play or Pause"), Qt::Key_Space, m_slide, &LessonSlide::togglePlaying);
    addAction(tr("With or Without the Edits"), Qt::Key_W, m_slide, &LessonSlide::nextWhatIf);
}

void LessonPage::changeMine(const QString& name, const Lesson& lesson, int step, int topic)
{
    const auto swap = [this, other = Draft{lesson, step}](bool) mutable {
        std::swap(m_mine, other);
        m_mineSession->touch();
        if (m_isTyping) { // The slide plays on.
            listSteps();
            const LessonStep& typed = m_mine.lesson.steps.at(m_mine.step);
            m_slide->setTexts(typed.title, typed.text, placeOfStep(m_mine.lesson, m_mine.step));
        } else {
            showLesson(true, m_mine.step);
        }
    };
    m_isTyping = topic >= 0;
    m_history->push(new UndoStep(name, swap, topic));
    m_isTyping = false;
}

bool LessonPage::insertStep(LessonStep step, int place)
{
    Lesson longer = m_mine.lesson;
    if (longer.steps.size() == limits::lessonSteps) {
        Q_EMIT workspace().troubled(
            tr("My Lesson is full, since a lesson can have %1.").arg(qText(limits::lessonSteps.text())));
        return false;
    }
    longer.steps.insert(longer.steps.begin() + place, asSavedStep(std::move(step)));
    changeMine(tr("Adding a Step"), longer, place);
    return true;
}

void LessonPage::addWords(LessonView view)
{
    const std::string title = view == LessonView::Title ? m_mine.lesson.title : tr("A heading").toStdString();
    if (insertStep({.title = title, .view = view}, m_mine.lesson.steps.empty() ? 0 : m_mine.step + 1)) {
        m_editor->focusTitle();
    }
}

void LessonPage::editOpened()
{
    const int answer =
        m_mine.lesson.steps.empty()
            ? 1
            : askWhich(this, tr("Edit a Copy"), tr("My Lesson has steps already. What should become of them?"),
                       {tr("Keep Them, and Add These"), tr("Replace Them")});
    if (answer < 0) {
        return;
    }
    runAll([this, adds = answer == 0] {
        const Lesson copy = asSavedLesson(m_played);
        Lesson mine = adds ? m_mine.lesson : Lesson{copy.title};
        const int first = static_cast<int>(mine.steps.size());
        mine.steps.insert(mine.steps.end(), copy.steps.begin(), copy.steps.end());
        if (mine.steps.size() > limits::lessonSteps) {
            m_notice->showMessage(
                tr("Together they are too long, since a lesson can have %1.").arg(qText(limits::lessonSteps.text())));
        } else {
            changeMine(tr("Copying a Lesson"), mine, first + m_playedStep);
        }
    });
}

void LessonPage::browse()
{
    const QString file = QFileDialog::getOpenFileName(this, tr("Open a Lesson"), {},
                                                      tr("Lessons (*.cnmlesson *.txt *.md);;All files (*)"));
    if (!file.isEmpty()) {
        open(file.toStdString());
    }
}

void LessonPage::askAndSave(const QString& title, const QString& filter)
{
    const QString name =
        qText(lesson().title).simplified().replace('/', '-').left(60) + filter.section('*', 1).chopped(1);
    if (lesson().steps.empty()) {
        Q_EMIT workspace().statusMessage(tr("This lesson has no steps yet"));
    } else if (const auto choice = askWhereToSave(this, title, name, {filter})) {
        saveAs(choice->file);
    }
}

void LessonPage::saveAs(const Path& file)
{
    m_notice->attempt([&] {
        requireWritable(file);
        runAll([this, file] { m_notice->attempt([&] { write(file); }); });
    });
}

void LessonPage::write(const Path& file)
{
    const Lesson whole = asSavedLesson(lesson());
    if (const std::string suffix = suffixOf(file); suffix == ".pdf" || suffix == ".html") {
        QProgressDialog dialog(tr("Drawing the slides…"), tr("Cancel"), 0, static_cast<int>(whole.steps.size()), this);
        dialog.setWindowTitle(tr("Export"));
        dialog.setWindowModality(Qt::ApplicationModal);
        dialog.setMinimumDuration(500);
        const auto progress = [&](size_t done) {
            dialog.setValue(static_cast<int>(done));
            return !dialog.wasCanceled();
        };
        try {
            writeFileAtomically(file, (suffix == ".pdf" ? lessonToPdf : lessonToWebPage)(whole, progress));
        } catch (const Cancelled&) {
            return;
        }
    } else {
        writeLesson(file, whole);
        Q_EMIT workspace().opened(file);
    }
    m_notice->showSuccess(tr("Saved %1").arg(qText(file)));
}

} // namespace cnm::inline studio_pages
