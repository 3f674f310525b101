#pragma once

#include "studio/common/cnm_process.h"

#include <QDialog>

namespace cnm::inline studio_shell {

/// The report of cnm doctor, to read and to copy.
class DiagnosisDialog : public QDialog {
    Q_OBJECT

public:
    explicit DiagnosisDialog(QWidget* parent);
    ~DiagnosisDialog() override;

Q_SIGNALS:
    void reported();

private:
    CnmProcess m_doctor;
};

} // namespace cnm::inline studio_shell
