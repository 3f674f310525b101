#pragma once

#include "study/creation.h"

#include <QThreadPool>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace cnm::inline studio_pages {

/// Asks for the photos, the systems and the design of a new study.
class StudyForm : public QWidget {
    Q_OBJECT

public:
    StudyForm();

    void addSystem(const SystemSource& system);
    [[nodiscard]] StudyDraft draft() const;

Q_SIGNALS:
    void createRequested();

private:
    QWidget* layOutSources();
    QWidget* layOutSize();
    QWidget* layOutWording();
    void removeSystem(int row);
    void askForModel();
    void askForCaptions(bool isFolder);
    void showNumbers(const StudyDesign& design);
    void togglePaper();
    void countPhotos();
    void advise();

    QLineEdit* m_title;
    QLineEdit* m_photos;
    QLineEdit* m_references;
    QListWidget* m_systemList;
    std::vector<SystemSource> m_systems;
    std::vector<std::pair<QSpinBox*, int StudyDesign::*>> m_numbers;
    QCheckBox* m_allPairs;
    QSpinBox* m_lead;
    QLabel* m_advice;
    QPlainTextEdit* m_criteria;
    QPlainTextEdit* m_instructions;
    QPlainTextEdit* m_consent;
    QLineEdit* m_code;
    QPushButton* m_paper = nullptr;
    std::function<void()> m_undoPaper;  ///< Set while the paper's protocol can be undone.
    std::optional<size_t> m_photoCount; ///< Absent until a folder is chosen and counted.
    QThreadPool m_counter;
};

} // namespace cnm::inline studio_pages
