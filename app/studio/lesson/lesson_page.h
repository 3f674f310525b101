#pragma once

#include "photo/photo.h"
#include "studio/caption_service.h"
#include "studio/lesson/lesson_file.h"

#include <QWidget>

class QComboBox;

namespace cnm {

class LessonSlide;
class NoticeBar;
class Presenter;

/// Walks through a lesson on the live model.
class LessonPage : public QWidget {
    Q_OBJECT

public:
    explicit LessonPage(CaptionService* service);
    ~LessonPage() override;

    /// A lesson with a mistake is reported, and the one before stays.
    void open(const Path& file);
    void setPhoto(const QString& name, const Photo& photo);

Q_SIGNALS:
    void photoRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* layOutControls();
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

} // namespace cnm
