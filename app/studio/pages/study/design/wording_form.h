#pragma once

#include "study/design.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// All that raters read, other than the captions.
class WordingForm : public QWidget {
    Q_OBJECT

public:
    /// Its fields' accessible names begin with `prefix`.
    explicit WordingForm(const QString& prefix = {});

    /// Ctrl+Z undoes what this changes in the longer texts.
    void showDesign(const StudyDesign& design);
    /// Throws Error for a scale that cannot be read.
    void readInto(StudyDesign& design) const;
    [[nodiscard]] QString typedCriteria() const { return m_criteria->toPlainText(); }
    void setTypedCriteria(const QString& text);

Q_SIGNALS:
    void criteriaChanged();

private:
    void askForLabels();

    QLabel* m_aboutCriteria;
    QPlainTextEdit* m_criteria;
    QPlainTextEdit* m_instructions;
    QPlainTextEdit* m_consent;
    QLineEdit* m_tags;
    QLineEdit* m_code;
    QFormLayout* m_fields;
    std::vector<std::string> m_shownTags;
    std::map<std::string, std::string> m_labels;
};

QString linesOf(const std::vector<Criterion>& criteria);

} // namespace cnm::inline studio_pages
