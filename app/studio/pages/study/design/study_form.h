#pragma once

#include "studio/common/job.h"
#include "studio/common/workspace.h"
#include "study/creation.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

class SystemList;
class WordingForm;

/// Asks for the photos, the systems and the design of a new study.
class StudyForm : public QWidget {
    Q_OBJECT

public:
    explicit StudyForm(const Path& runsFolder);

    void addSystem(const SystemSource& system);
    /// In place of the title, the photos and the systems that it has.
    void propose(const StudyProposal& proposal);
    /// These two throw Error for a scale that cannot be read.
    [[nodiscard]] StudyDraft draft() const;
    [[nodiscard]] PowerQuestion powerQuestion() const;

Q_SIGNALS:
    void createRequested();

private:
    QWidget* layOutSources();
    QWidget* layOutSize();
    QWidget* layOutWording();
    void showNumbers(const StudyDesign& design);
    void listPairs();
    [[nodiscard]] std::vector<SystemPair> chosenPairs() const;
    void changeTask();
    void togglePaper();
    void preview();
    void advise();

    QLineEdit* m_title;
    QLineEdit* m_photos;
    std::vector<Path> m_onlyPhotos; ///< Of a proposal, until another folder is chosen.
    QLineEdit* m_references;
    SystemList* m_systems;
    QComboBox* m_pairs;
    QComboBox* m_task;
    QCheckBox* m_marks;
    WordingForm* m_wording;
    std::vector<std::pair<QSpinBox*, int StudyDesign::*>> m_numbers; ///< The raters come first.
    QCheckBox* m_choosesRaters;
    QCheckBox* m_allPairs;
    QSpinBox* m_lead;
    QLabel* m_advice;
    QLabel* m_assumptions;
    QPushButton* m_paper = nullptr;
    StudyDesign m_usual;                ///< The wording that the chosen task came with.
    std::function<void()> m_undoPaper;  ///< Set while the paper's protocol can be undone.
    std::optional<size_t> m_photoCount; ///< Absent until a folder is chosen and counted.
    Job m_previewing;
};

} // namespace cnm::inline studio_pages
