#pragma once

#include "studio/common/page.h"
#include "studio/common/session_file.h"
#include "studio/pages/lesson/lesson.h"
#include "widgets/controls/card.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_pages {

class LessonEditor;
class LessonSlide;
class StepStrip;

/// Plays a lesson that was opened, or the user's own, which is edited here.
class LessonPage : public Page {
    Q_OBJECT

public:
    explicit LessonPage(Workspace& workspace);

    /// A lesson with a mistake is reported, and the one before stays.
    void open(const Path& file) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    void start(const std::vector<Path>& paths) override;
    [[nodiscard]] QUndoStack* history() const override { return m_history; }
    [[nodiscard]] QWidget* slide() const override { return m_frame; }
    [[nodiscard]] bool hasNotes() const override;
    [[nodiscard]] LessonSlide& shownSlide() const { return *m_slide; }

    /// The one on show.
    [[nodiscard]] const Lesson& lesson() const { return m_showsMine ? m_mine.lesson : m_played; }

    /// These are in lesson_actions.cpp.
    void addCommonActions(QMenu* file, QMenu* help) override;
    void fillMenus(const PageMenus& menus) override;
    /// As a lesson, a PDF or a web page, by the suffix. Steps without traces are run first.
    void saveAs(const Path& file);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Draft {
        Lesson lesson;
        int step = 0;
    };

    QLayout* layOutControls();
    bool read(const Path& file);
    void showLesson(bool showsMine, int step);
    void listSteps();
    void replay();
    void step(int offset);
    void showStep();
    /// Gives that step of the opened lesson its traces.
    void run(size_t step, const std::function<void()>& done);
    void runAll(const std::function<void()>& done);
    [[nodiscard]] int& currentStep() { return m_showsMine ? m_mine.step : m_playedStep; }

    /// These are in lesson_actions.cpp.
    void changeMine(const QString& name, const Lesson& lesson, int step, int topic = -1);
    /// Returns whether there was room for it.
    bool insertStep(LessonStep step, int place);
    void addWords(LessonView view);
    void takeBuiltIn();
    void addKeys();
    void editOpened();
    void browse();
    void askAndSave(const QString& title, const QString& filter);
    void write(const Path& file);

    NoticeBar* m_notice;
    LessonSlide* m_slide;
    QWidget* m_frame;
    LessonEditor* m_editor;
    QComboBox* m_lessons;
    StepStrip* m_steps;
    QLabel* m_notes;
    Card* m_notesArea;
    QCheckBox* m_usesMyPhoto;
    QPushButton* m_edit = nullptr;
    QPushButton* m_empty = nullptr;
    QUndoStack* m_history;
    SessionFile* m_session;
    SessionFile* m_mineSession;

    Path m_file;
    Lesson m_opened;
    Lesson m_played;           ///< The same with what the model has made of the user's photo so far.
    std::vector<bool> m_isRun; ///< By step of those two: whether it can be shown.
    int m_playedStep = 0;
    Draft m_mine;
    bool m_showsMine = false;
    bool m_isTyping = false;
    Job m_running;
};

} // namespace cnm::inline studio_pages
