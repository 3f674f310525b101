#include "studio/pages/lesson/lesson_page.h"

#include "base/files.h"
#include "folder/photo_request.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/lesson/lesson_slide.h"
#include "studio/pages/lesson/presenter.h"
#include "widgets/controls/controls.h"

#include <QAction>
#include <QComboBox>

namespace cnm::inline studio_pages {

LessonPage::LessonPage(Workspace& workspace)
    : Page(workspace, tr("Lesson"),
           tr("← → change the step · Shift with them changes the word · Space pauses · F5 presents")),
      m_service(workspace.service), m_notice(new NoticeBar), m_slide(new LessonSlide), m_presenter(new Presenter(this)),
      m_steps(named(new QComboBox, tr("Step")))
{
    m_notice->setObjectName("lessonNotice");
    connect(&workspace, &Workspace::photoChanged, this, &LessonPage::setPhoto);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 0);
    layout->addWidget(m_notice);
    layout->addWidget(m_slide, 1);
    layout->addLayout(layOutControls());

    connect(m_steps, &QComboBox::currentIndexChanged, this, &LessonPage::showStep);
    connect(m_notice, &NoticeBar::retryRequested, this, [this] { open(m_file); });
    connect(m_presenter, &Presenter::stepRequested, this, &LessonPage::step);
    connect(m_presenter, &Presenter::wordRequested, m_slide, &LessonSlide::stepWord);
    connect(m_presenter, &Presenter::pauseRequested, m_slide, &LessonSlide::togglePlaying);
    connect(m_presenter, &Presenter::ended, this, [this, layout] {
        layout->insertWidget(1, m_slide, 1);
        m_slide->show();
        window()->activateWindow();
    });
    addAction(tr("Next Step"), this, [this] { step(1); })->setShortcuts({Qt::Key_PageDown, Qt::Key_Right});
    addAction(tr("Previous Step"), this, [this] { step(-1); })->setShortcuts({Qt::Key_PageUp, Qt::Key_Left});
    addAction(tr("Next Word"), Qt::SHIFT | Qt::Key_Right, this, [this] { m_slide->stepWord(1); });
    addAction(tr("Previous Word"), Qt::SHIFT | Qt::Key_Left, this, [this] { m_slide->stepWord(-1); });
    addAction(tr("Play or Pause"), Qt::Key_Space, m_slide, &LessonSlide::togglePlaying);
    open(resourceFolder() / "lessons" / "how-cnm-writes.txt");
}

LessonPage::~LessonPage()
{
    m_latest.request_stop();
}

QLayout* LessonPage::layOutControls()
{
    const auto browse = [this] {
        if (const QString file =
                QFileDialog::getOpenFileName(this, tr("Open a Lesson"), {}, tr("Lessons (*.txt *.md);;All files (*)"));
            !file.isEmpty()) {
            open(file.toStdString());
        }
    };
    QPushButton* present =
        button(tr("Present"), this, [this] { m_presenter->present(m_slide); }, tr("Full screen (F5)"));
    present->setShortcut(Qt::Key_F5);
    QPushButton* reload =
        button(tr("Reload"), this, [this] { open(m_file); }, tr("Read the lesson's file again (Ctrl+R)"));
    reload->setShortcut(Qt::CTRL | Qt::Key_R);
    m_steps->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_steps->setMinimumContentsLength(28);
    return rowOf({button(tr("Back"), this, [this] { step(-1); }), m_steps,
                  button(tr("Next"), this, [this] { step(1); }), present, nullptr,
                  button(tr("Use My Photo…"), this, [this] { Q_EMIT workspace().photoRequested(); }),
                  button(tr("Open Lesson…"), this, browse),
                  button(tr("Save a Copy to Edit…"), this, [this] { saveCopy(); }), reload});
}

void LessonPage::addCommonActions(QMenu* /*file*/, QMenu* help)
{
    help->addAction(tr("Take the &Lesson"), QKeySequence::HelpContents, this, &Page::showRequested);
}

void LessonPage::open(const Path& file)
{
    const int place = file == m_file ? m_steps->currentIndex() : 0;
    m_file = file;
    try {
        m_lesson = readLesson(file);
    } catch (const Error& error) {
        m_notice->showMessage(error.what(), true);
        return;
    }
    {
        const QSignalBlocker shownOnceBelow(m_steps);
        m_steps->clear();
        for (const LessonStep& step : m_lesson.steps) {
            m_steps->addItem(QString::number(m_steps->count() + 1) + ". " + qText(step.title));
        }
        m_steps->setCurrentIndex(std::clamp(place, 0, m_steps->count() - 1));
    }
    showStep();
}

void LessonPage::saveCopy()
{
    const auto choice = askWhereToSave(this, tr("Save a Copy of the Lesson"), "my-lesson", {tr("Lesson (*.txt)")});
    if (!choice) {
        return;
    }
    try {
        std::string text;
        for (const std::string& line : splitLines(readTextFile(m_file, 1 << 20))) {
            // Photos are named from the lesson's folder, which the copy is not in.
            text += (line.starts_with("@photo ")
                         ? "@photo " + (m_file.parent_path() / trimmed(line.substr(7))).lexically_normal().string()
                         : line) +
                    "\n";
        }
        writeFileAtomically(choice->file, text);
        open(choice->file);
        m_notice->showMessage(tr("Edit %1 in any text editor, and press Reload.").arg(qText(choice->file)));
    } catch (const Error& error) {
        m_notice->showMessage(error.what());
    }
}

void LessonPage::setPhoto(const QString& name, const Photo& photo)
{
    m_photoName = name;
    m_photo = photo;
    showStep();
}

void LessonPage::showEvent(QShowEvent* /*event*/)
{
    showStep();
}

void LessonPage::hideEvent(QHideEvent* /*event*/)
{
    m_slide->setPlaying(false);
}

void LessonPage::step(int offset)
{
    m_steps->setCurrentIndex(std::max(0, std::min(m_steps->currentIndex() + offset, m_steps->count() - 1)));
}

void LessonPage::showStep()
{
    if (!isVisible() || m_lesson.steps.empty()) {
        return;
    }
    m_latest.request_stop();
    m_latest = {};
    m_notice->hide();
    const LessonStep& step = m_lesson.steps.at(m_steps->currentIndex());
    Photo photo = m_photo;
    if (!step.photo.empty() || photo.image.isNull()) {
        try {
            photo = readPhoto(step.photo.empty() ? resourceFolder() / "examples" / "dog.jpg" : step.photo);
        } catch (const Error& error) {
            m_notice->showMessage(error.what());
            return;
        }
    }
    m_slide->showStep(
        step, tr("%1 · %2 of %3").arg(qText(m_lesson.title)).arg(m_steps->currentIndex() + 1).arg(m_steps->count()),
        photo.image);
    for (size_t column = 0; column < step.models.size(); ++column) {
        m_slide->showWaiting(column, tr("Running the model…"));
        const CaptionRequest request{.edits = column + 1 == step.models.size() ? step.edits : Edits(),
                                     .photoKey = "lesson " + std::to_string(photo.image.cacheKey()),
                                     .stop = m_latest.get_token(),
                                     .measuresAblation = step.view == LessonView::Check};
        const auto done = [this, column](const std::shared_ptr<const Trace>& trace, const QString& failure) {
            if (trace) {
                m_slide->showTrace(column, trace);
            } else {
                m_slide->showWaiting(column, tr("No caption"));
                m_notice->showMessage(failure, true);
            }
        };
        m_service->submit(
            {step.models[column]}, withPhoto(request, m_photoName.toStdString(), photo),
            {.done = done, .downloading = [this, column](const QString& task) { m_slide->showWaiting(column, task); }});
    }
}

} // namespace cnm::inline studio_pages
