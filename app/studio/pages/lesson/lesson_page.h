#pragma once

#include "studio/common/page.h"
#include "studio/pages/lesson/lesson_file.h"
#include "widgets/controls/notice_bar.h"

class QComboBox;

namespace cnm::inline studio_pages {

class LessonSlide;
class Presenter;

/// Walks through a lesson on the live model.
class LessonPage : public Page {
    Q_OBJECT

public:
    explicit LessonPage(Workspace& workspace);
    ~LessonPage() override;

    /// A lesson with a mistake is reported, and the one before stays.
    void open(const Path& file) override;
    void addCommonActions(QMenu* file, QMenu* help) override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* layOutControls();
    void setPhoto(const QString& name, const Photo& photo);
    void step(int offset);
    void showStep();
    void saveCopy();

    CaptionService* m_service;
    NoticeBar* m_notice;
    LessonSlide* m_slide;
    Presenter* m_presenter;
    QComboBox* m_steps;
    Path m_file;
    Lesson m_lesson;
    QString m_photoName;
    Photo m_photo;
    std::stop_source m_latest;
};

} // namespace cnm::inline studio_pages
