#include "studio/pages/explain/model_panel.h"

#include "export/model_names.h"
#include "spec/architecture.h"
#include "widgets/controls/elided_label.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

ModelPanel::ModelPanel(const std::string& model)
    : m_model(named(new QComboBox, tr("Model"))), m_cell(new ElidedLabel(12)),
      m_beam(named(new QComboBox, tr("Beam width")))
{
    m_model->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_model->setMaximumWidth(240);
    m_model->setMinimumWidth(120);
    m_model->setToolTip(tr("The model"));
    for (const std::string& shipped : shippedModelsInOrder()) {
        m_model->addItem(titleOfModel(shipped), qText(shipped));
    }
    choose(titleOfModel(model), model);
    m_cell->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (const int width : offeredBeamWidths) {
        m_beam->addItem(tr("Width %1").arg(width), width);
    }
    m_beam->setCurrentIndex(m_beam->findData(defaultBeamWidth));

    addTo(withoutMargins<QHBoxLayout>(this, 8), {{m_cell, 1}, m_model});
    connect(m_model, &QComboBox::currentIndexChanged, this, &ModelPanel::modelChanged);
    connect(m_beam, &QComboBox::currentIndexChanged, this, &ModelPanel::beamWidthChanged);
}

void ModelPanel::choose(const QString& title, const std::string& model)
{
    {
        const QSignalBlocker saidOnceBelow(m_model);
        if (m_model->findData(qText(model)) < 0) {
            m_model->addItem(title, qText(model));
        }
        m_model->setCurrentIndex(m_model->findData(qText(model)));
    }
    Q_EMIT modelChanged();
}

void ModelPanel::browse()
{
    if (const std::string folder = QFileDialog::getExistingDirectory(this, tr("Open a Model's Folder")).toStdString();
        !folder.empty()) {
        choose(titleOfModel(folder), folder);
    }
}

void ModelPanel::setBeamWidth(int width)
{
    if (m_beam->findData(width) >= 0) {
        m_beam->setCurrentIndex(m_beam->findData(width));
    }
}

} // namespace cnm::inline studio_pages
