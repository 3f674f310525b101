#include "studio/explain/model_panel.h"

#include "net/caption/architecture.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>

namespace cnm {

ModelPanel::ModelPanel(Playback* playback)
    : m_playback(playback), m_identity(new QLabel), m_beam(new QComboBox), m_layer(new QComboBox), m_head(new QComboBox)
{
    m_identity->setTextFormat(Qt::PlainText);
    m_identity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (const int width : {1, 2, 3, 5, 8}) {
        m_beam->addItem(QString::number(width), width);
    }
    m_beam->setCurrentIndex(m_beam->findData(defaultBeamWidth));

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(3);
    layout->addWidget(m_identity, 0, 0, 1, 3);
    int column = 0;
    for (const auto& [box, name] : {std::pair(m_beam, tr("Beam width")), std::pair(m_layer, tr("Decoder layer")),
                                    std::pair(m_head, tr("Relation head"))}) {
        auto* label = new QLabel(name);
        label->setForegroundRole(QPalette::PlaceholderText);
        box->setAccessibleName(name);
        layout->addWidget(label, 1, column);
        layout->addWidget(box, 2, column);
        layout->setColumnStretch(column++, 1);
    }

    const auto cycle = [](QComboBox* box) {
        return [box] { box->setCurrentIndex((box->currentIndex() + 1) % std::max(1, box->count())); };
    };
    addAction(tr("Next Relation Head"), Qt::Key_H, this, cycle(m_head));
    addAction(tr("Next Decoder Layer"), Qt::Key_D, this, cycle(m_layer));
    connect(m_beam, &QComboBox::currentIndexChanged, this, &ModelPanel::beamWidthChanged);
    connect(m_layer, &QComboBox::currentIndexChanged, playback, &Playback::setLayer);
    connect(m_head, &QComboBox::currentIndexChanged, playback, [playback](int index) { playback->setHead(index - 1); });
    connect(playback, &Playback::traceChanged, this, &ModelPanel::showTrace);
    showTrace();
}

int ModelPanel::beamWidth() const
{
    return m_beam->currentData().toInt();
}

void ModelPanel::showTrace()
{
    const TraceFrame& frame = m_playback->frame();
    m_layer->setEnabled(frame.trace && frame.trace->layerCount() > 1);
    m_head->setEnabled(frame.trace && !frame.trace->relations.empty());
    if (!frame.trace) {
        return;
    }
    const ModelIdentity& model = frame.trace->model;
    m_identity->setText(tr("%1 · %2 · %3 attention")
                            .arg(QString::fromStdString(model.name), QString::fromStdString(model.backbone),
                                 QString::fromStdString(model.attention)));
    const QSignalBlocker quietLayer(m_layer);
    const QSignalBlocker quietHead(m_head);
    m_layer->clear();
    for (size_t layer = 1; layer <= frame.trace->layerCount(); ++layer) {
        m_layer->addItem(tr("%1 of %2").arg(layer).arg(frame.trace->layerCount()));
    }
    m_layer->setCurrentIndex(frame.layer);
    m_head->clear();
    m_head->addItem(tr("Average"));
    for (size_t head = 1; head <= frame.trace->relations.size(); ++head) {
        m_head->addItem(tr("Head %1").arg(head));
    }
    m_head->setCurrentIndex(frame.head + 1);
}

} // namespace cnm
