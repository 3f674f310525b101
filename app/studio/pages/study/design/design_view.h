#pragma once

#include "study/store.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

class WordingForm;

/// The design of a study that exists, whose words can be corrected and whose raters and systems can be added to.
class DesignView : public QWidget {
    Q_OBJECT

public:
    DesignView();

    /// In place of anything that has been typed.
    void showPlan(const StudyPlan& plan);
    void showNumbers(const StudyPlan& plan);
    /// Throws Error.
    void saveTo(StudyStore& study) const;

Q_SIGNALS:
    void saveRequested();
    void ratersRequested(int count);
    void systemRequested(const Path& captions);

private:
    QLabel* m_numbers;
    QLineEdit* m_title;
    QListWidget* m_systems;
    WordingForm* m_wording;
};

} // namespace cnm::inline studio_pages
