#pragma once

#include "export/trace_export.h"
#include "studio/common/workspace.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_common {

/// Chooses what to export, beside a preview of it. It is for one caption, or for a comparison.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(TraceExport what, QWidget* parent);

    /// Shows the dialog, asks for the file, and writes it in the background. `name` has no suffix.
    static void ask(const TraceExport& what, const QString& name, Workspace& workspace, QWidget* page);

    [[nodiscard]] const TraceExport& chosen() const { return m_what; }
    /// Such as ".png".
    [[nodiscard]] QString suffix() const { return m_format->currentData().toString(); }
    /// Null where there is nothing to draw.
    [[nodiscard]] const QImage& preview() const { return m_picture; }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { showPreview(); }

private:
    QLayout* layOutChoices();
    void takeChoices();
    void showPreview();

    TraceExport m_what;
    QImage m_picture;
    QLabel* m_preview;
    QLabel* m_note;
    QComboBox* m_format;
    QComboBox* m_content;
    QComboBox* m_word;
    QComboBox* m_size;
    QCheckBox* m_narration;
    QCheckBox* m_diagram;
    QCheckBox* m_candidates;
    QCheckBox* m_dark;
    QPushButton* m_save = nullptr;
};

} // namespace cnm::inline studio_common
