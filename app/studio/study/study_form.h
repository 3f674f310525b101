#pragma once

#include "study/creation.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QSpinBox;

namespace cnm {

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
    void askForCell();
    void askForCaptions(bool isFolder);
    void showDesign(const StudyDesign& design);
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
};

} // namespace cnm
