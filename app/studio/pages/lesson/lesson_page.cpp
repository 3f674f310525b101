#include "studio/pages/lesson/lesson_page.h"

#include "base/files.h"
#include "base/json/json.h"
#include "studio/pages/lesson/lesson_editor.h"
#include "studio/pages/lesson/lesson_slide.h"
#include "studio/pages/lesson/step_strip.h"
#include "studio/pages/lesson/text_lesson.h"
#include "text/photo_names.h"
#include "widgets/controls/card.h"
#include "widgets/controls/magnifier.h"

namespace cnm::inline studio_pages {
namespace {

enum LessonChoice : uint8_t { BuiltIn, Mine, Opened };

bool canTakeAnyPhoto(const LessonStep& step)
{
    return !step.keepsPhoto && !step.hasOnlyWords() &&
           std::ranges::all_of(step.results, [](const KeptResult& result) { return result.modelChoice.has_value(); });
}

} // namespace

LessonPage::LessonPage(Workspace& workspace)
    : Page(workspace, tr("Lesson"),
           tr("← → change the step · Shift with them changes the word · Space pauses · F5 presents")),
      m_notice(new NoticeBar("lessonNotice")), m_slide(new LessonSlide),
      m_frame(new ShrinkingFrame(m_slide, {800, 480})), m_editor(new LessonEditor),
      m_lessons(named(new QComboBox, tr("Lesson"))), m_steps(new StepStrip), m_notes(named(plainLabel(), tr("Notes"))),
      m_notesArea(new Card), m_usesMyPhoto(new QCheckBox(tr("On my photo"))), m_history(new QUndoStack(this)),
      m_session(new SessionFile(workspace, "lesson", this,
                                [this] {
                                    return Json{{"file", m_file == builtInLesson() ? "" : m_file.string()},
                                                {"step", m_playedStep},
                                                {"my_step", m_mine.step},
                                                {"shows_mine", m_showsMine},
                                                {"on_my_photo", m_usesMyPhoto->isChecked()}};
                                })),
      m_mineSession(new SessionFile(workspace, "my-lesson", this,
                                    [this] { return Json{{"lesson", lessonToJson(m_mine.lesson)}}; })),
      m_file(builtInLesson()), m_mine{{tr("My lesson").toStdString()}}
{
    m_slide->setFocusPolicy(Qt::ClickFocus);
    m_editor->hide();
    auto* layout = withMargins<QVBoxLayout>(this, {10, 6, 10, 0});
    layout->addWidget(m_notice);
    QScrollArea* notes = scrolling(m_notes);
    notes->setFixedHeight((2 * m_notes->fontMetrics().lineSpacing()) + 2);
    m_notesArea->stack().setContentsMargins(12, 3, 6, 3);
    m_notesArea->stack().addLayout(rowOf({faintLabel(tr("Notes"), QFont::DemiBold), {notes, 1}}));
    auto* stage = stackOf({{m_frame, 1}, m_notesArea});
    QHBoxLayout* row = rowOf({m_steps, m_editor});
    row->insertLayout(1, stage, 1);
    addTo(layout, {{row, 1}, layOutControls()});

    connect(&workspace, &Workspace::photoChanged, this, [this] {
        if (m_usesMyPhoto->isChecked() || !std::ranges::all_of(m_opened.steps, &LessonStep::hasTraces)) {
            replay();
        }
    });
    connect(&workspace, &Workspace::lessonStepAdded, this, [this](const LessonStep& step) {
        if (insertStep(step, static_cast<int>(m_mine.lesson.steps.size()))) {
            Q_EMIT this->workspace().statusMessage(
                tr("This is step %1 of My Lesson. Write its text on the Lesson page").arg(m_mine.lesson.steps.size()));
        }
    });
    connect(m_notice, &NoticeBar::retryRequested, this, [this] { open(m_file); });
    connect(m_notice, &NoticeBar::cancelRequested, this, &LessonPage::showStep);
    connect(m_steps, &StepStrip::stepChosen, this, [this](int step) { showLesson(m_showsMine, step); });
    connect(m_steps, &StepStrip::stepMoved, m_editor, &LessonEditor::moveStep);
    connect(m_editor, &LessonEditor::left, m_steps, qOverload<>(&QWidget::setFocus));
    connect(m_editor, &LessonEditor::wordsWanted, this, &LessonPage::addWords);
    connect(m_editor, &LessonEditor::changed, this, &LessonPage::changeMine);
    addKeys();
}

QLayout* LessonPage::layOutControls()
{
    m_lessons->addItems({tr("The built-in lesson"), tr("My Lesson")});
    connect(m_lessons, &QComboBox::activated, this, [this](int choice) {
        if (choice == BuiltIn && m_file != builtInLesson()) {
            open(builtInLesson());
        } else if (choice == Opened) {
            open(m_lessons->currentData().toString().toStdString());
        } else {
            showLesson(choice == Mine, choice == Mine ? m_mine.step : m_playedStep);
        }
    });
    m_lessons->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_lessons->setMinimumContentsLength(14);
    m_usesMyPhoto->setToolTip(tr("Run the steps on the photo that is open in Explain, in place of the lesson's own"));
    connect(m_usesMyPhoto, &QCheckBox::clicked, this, &LessonPage::replay);
    m_edit = button(tr("Edit a Copy"), tr("Take these steps into My Lesson, to reorder and rewrite them"), this,
                    [this] { editOpened(); });
    m_empty = button(tr("Remove All Steps"), this, [this] {
        changeMine(tr("Emptying My Lesson"), {tr("My lesson").toStdString()}, 0);
        Q_EMIT workspace().statusMessage(tr("My Lesson is empty. Ctrl+Z brings it back"));
    });
    return rowOf({m_lessons, button(tr("Open…"), this, [this] { browse(); }), m_edit, m_empty, nullptr, m_usesMyPhoto,
                  button(tr("Back"), this, [this] { step(-1); }), button(tr("Next"), this, [this] { step(1); })});
}

void LessonPage::start(const std::vector<Path>& paths)
{
    m_mineSession->restore(
        [this](const Json& json) { m_mine.lesson = lessonFromJson(json.at("lesson"), m_mineSession->path()); });
    m_session->restore([this](const Json& json) {
        Path file = json.value("absent_file", json.at("file").get<std::string>());
        if (json.contains("absent_file") && !holdsSomething(file)) { // That was reported when it went.
            m_session->await("file", std::exchange(file, {}).string(), "");
        }
        m_file = file.empty() ? builtInLesson() : file;
        m_playedStep = json.at("step");
        m_mine.step = json.at("my_step");
        m_showsMine = json.at("shows_mine");
        m_usesMyPhoto->setChecked(json.at("on_my_photo"));
    });
    Page::start(paths);
}

bool LessonPage::takes(const Path& path) const
{
    return suffixOf(path) == savedLessonSuffix || (suffixOf(path) == ".txt" && (isVisible() || hasLessonSteps(path)));
}

bool LessonPage::hasNotes() const
{
    return std::ranges::any_of(lesson().steps, [](const LessonStep& step) { return !step.notes.empty(); });
}

bool LessonPage::read(const Path& file)
{
    try {
        m_opened = readLesson(file);
    } catch (const Error& error) {
        m_notice->showMessage(error.what(), file == m_file);
        return false;
    }
    m_playedStep = file == m_file ? m_playedStep : 0;
    m_file = std::filesystem::absolute(file);
    if (m_file != builtInLesson()) {
        m_lessons->removeItem(Opened);
        m_lessons->addItem(qText(m_file.filename()), qText(m_file));
    }
    return true;
}

void LessonPage::open(const Path& file)
{
    if (read(file)) {
        m_showsMine = false;
        replay();
        if (m_file != builtInLesson()) {
            Q_EMIT workspace().opened(file);
        }
    }
}

// The lesson is read only when it is first wanted, since its photos would delay the start.
void LessonPage::showEvent(QShowEvent* /*event*/)
{
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (!m_opened.steps.empty()) {
                showLesson(m_showsMine, currentStep());
            } else if (read(m_file)) {
                replay();
            } else {
                m_session->await("file", m_file.string(), "");
                if (const QString failure = m_notice->text(); read(builtInLesson())) {
                    replay();
                    m_notice->showMessage(failure);
                }
            }
        },
        Qt::QueuedConnection);
}

void LessonPage::hideEvent(QHideEvent* /*event*/)
{
    m_slide->setPlaying(false);
}

void LessonPage::replay()
{
    m_running.cancel();
    m_played = m_opened;
    m_isRun.clear();
    for (const LessonStep& step : m_opened.steps) {
        m_isRun.push_back(step.hasTraces() && !(m_usesMyPhoto->isChecked() && canTakeAnyPhoto(step)));
    }
    if (!m_opened.steps.empty()) {
        showLesson(m_showsMine, currentStep());
    }
}

void LessonPage::showLesson(bool showsMine, int step)
{
    m_showsMine = showsMine;
    currentStep() = std::max(0, std::min(step, static_cast<int>(lesson().steps.size()) - 1));
    listSteps();
    showStep();
}

void LessonPage::listSteps()
{
    m_lessons->setItemText(Mine, tr("My Lesson (%1)").arg(m_mine.lesson.steps.size()));
    const LessonChoice opened = m_file == builtInLesson() ? BuiltIn : Opened;
    m_lessons->setCurrentIndex(m_showsMine ? Mine : opened);
    m_steps->showLesson(lesson(), currentStep(), m_showsMine);
    m_editor->setVisible(m_showsMine);
    m_editor->showLesson(m_mine.lesson, m_showsMine ? m_steps->currentRow() : -1);
    m_notes->setText(lesson().steps.empty() ? QString() : qText(lesson().steps.at(currentStep()).notes));
    m_notesArea->setVisible(!m_showsMine && hasNotes()); // The editor shows those of My Lesson.
    m_empty->setVisible(m_showsMine && !lesson().steps.empty());
    m_edit->setVisible(!m_showsMine);
    m_usesMyPhoto->setVisible(!m_showsMine && std::ranges::any_of(m_opened.steps, [](const LessonStep& step) {
        return step.hasTraces() && canTakeAnyPhoto(step);
    }));
    m_session->touch();
}

void LessonPage::step(int offset)
{
    if (const int wanted = currentStep() + offset; wanted >= 0 && wanted < std::ssize(lesson().steps)) {
        showLesson(m_showsMine, wanted);
    }
}

void LessonPage::showStep()
{
    m_running.cancel();
    m_notice->hide();
    if (!isVisible()) {
        return;
    }
    if (lesson().steps.empty()) {
        m_slide->showStep(
            {.title = tr("My Lesson has no steps yet").toStdString(),
             .text = tr("In Explain or Compare, set up a view and press **Add to My Lesson**.").toStdString(),
             .view = LessonView::Title},
            {});
        return;
    }
    const auto index = static_cast<size_t>(currentStep());
    LessonStep step = lesson().steps.at(index);
    if (m_showsMine || m_isRun[index]) {
        m_slide->showStep(step, placeOfStep(lesson(), index), whatIfsOf(lesson(), step));
        return;
    }
    step.results = {{.photo = step.photo.empty() ? workspace().photo.photo.image : QImage()}};
    m_slide->showStep(step, placeOfStep(lesson(), index));
    m_slide->showWaiting(tr("Running the model…"));
    run(index, [this] { showStep(); });
}

void LessonPage::run(size_t step, const std::function<void()>& done)
{
    const LessonStep& source = m_opened.steps.at(step);
    const auto fail = [this](const QString& failure) {
        m_slide->showWaiting(tr("No caption"));
        m_notice->showMessage(failure, true);
    };
    OpenPhoto photo = workspace().photo;
    if (!source.photo.empty() || photo.photo.image.isNull()) {
        const Path file = source.photo.empty() ? resourceFolder() / "examples" / "dog.jpg" : source.photo;
        try {
            photo = {file, {}, readPhoto(file)};
        } catch (const Error& error) {
            fail(error.what());
            return;
        }
    }
    const auto take = [this, step, done](const std::vector<KeptResult>& results) {
        LessonStep& played = m_played.steps.at(step);
        played.results = results;
        played.word.reset(); // It was a word of another caption.
        m_isRun[step] = true;
        listSteps();
        done();
    };
    rerun(*workspace().service, source.results, photo,
          {.edits = source.edits,
           .stop = m_running.token(),
           .measuresAblation = source.view == LessonView::Check,
           .mapsFeatures = source.view == LessonView::Swap},
          {take, fail, [this](const QString& task) { m_slide->showWaiting(task); }});
}

void LessonPage::runAll(const std::function<void()>& done)
{
    const auto next = static_cast<size_t>(std::find(m_isRun.begin(), m_isRun.end(), false) - m_isRun.begin());
    if (m_showsMine || next == m_isRun.size()) {
        showStep();
        done();
        return;
    }
    m_running.cancel();
    m_notice->showProgress(tr("Running the model for every step…"), static_cast<qint64>(next), std::ssize(m_isRun));
    run(next, [this, done] { runAll(done); });
}

} // namespace cnm::inline studio_pages
