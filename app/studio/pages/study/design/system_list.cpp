#include "studio/pages/study/design/system_list.h"

#include "base/resources.h"
#include "export/model_names.h"
#include "spec/attention_types.h"
#include "spec/catalogue.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {
namespace {

QComboBox* choiceOf(const QString& name, const std::vector<std::string>& values, QString (*titleOf)(const std::string&))
{
    QComboBox* box = named(new QComboBox, name);
    for (const std::string& value : values) {
        box->addItem(value.empty() ? tr("The model's own") : titleOf(value), qText(value));
    }
    return box;
}

} // namespace

QString askForCaptionFile(QWidget* parent)
{
    return QFileDialog::getOpenFileName(parent, tr("Captions"), {}, tr("Captions (*.json *.csv *.tsv);;All files (*)"));
}

SystemList::SystemList(Path runsFolder)
    : m_runsFolder(std::move(runsFolder)),
      m_list(flatTree(tr("Systems"), {tr("Two systems or more"), tr("Photos matched")})),
      m_sample(named(new QLabel, tr("Sample photo"))), m_captions(named(plainLabel({}, 12), tr("Sample captions")))
{
    m_list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    connect(m_list, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) { m_list->editItem(item, 0); });
    connect(m_list, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item, int column) {
        const int row = m_list->indexOfTopLevelItem(item);
        if (const std::string name = item->text(0).trimmed().toStdString();
            column == 0 && std::exchange(m_systems.at(row).name, name) != name) {
            Q_EMIT changed();
        }
    });
    m_captions->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addTo(withoutMargins<QVBoxLayout>(this, 4),
          {{m_list, 1},
           rowOf({m_sample, {m_captions, 1}}),
           rowOf({button(tr("Add a Model…"), this, [this] { askForModel(); }),
                  button(tr("Remove"), this, [this] { remove(m_list->indexOfTopLevelItem(m_list->currentItem())); })}),
           rowOf({button(tr("Add JSON or CSV…"), this, [this] { askForCaptions(false); }),
                  button(tr("Add Folder of .txt…"), this, [this] { askForCaptions(true); })})});
}

void SystemList::add(const SystemSource& system)
{
    m_systems.push_back(system);
    auto* item = new QTreeWidgetItem(m_list, {qText(system.name)});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    const Path* file = std::get_if<Path>(&system.captions);
    item->setToolTip(0, plainTooltip((file != nullptr ? qText(*file) : tr("A model, which keeps its traces.")) + "\n" +
                                     tr("Double-click to rename it.")));
    Q_EMIT changed();
}

void SystemList::remove(int row)
{
    if (row >= 0) {
        m_systems.erase(m_systems.begin() + row);
        delete m_list->topLevelItem(row);
        Q_EMIT changed();
    }
}

void SystemList::showPreview(const StudyPreview& preview, const QImage& sample)
{
    QStringList lines;
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = m_list->topLevelItem(row);
        if (preview.systems.empty()) {
            item->setText(1, {});
        } else if (const SystemMatch& match = preview.systems.at(row); match.failure.empty()) {
            item->setText(1, (match.photos == 0 ? "⚠ " : "") + tr("%1 of %2").arg(match.photos).arg(preview.photos));
            if (!match.caption.empty()) {
                lines << item->text(0) + ": " + fontMetrics().elidedText(qText(match.caption), Qt::ElideRight, 500);
            }
        } else {
            item->setText(1, tr("⚠ cannot be read"));
            lines.prepend(qText(match.failure));
        }
    }
    const QImage small = sample.isNull() ? sample
                                         : sample.scaled(QSize(110, 90) * devicePixelRatioF(), Qt::KeepAspectRatio,
                                                         Qt::SmoothTransformation);
    QPixmap pixmap = QPixmap::fromImage(small);
    pixmap.setDevicePixelRatio(devicePixelRatioF());
    m_sample->setPixmap(pixmap);
    m_captions->setText(lines.isEmpty() && !sample.isNull()
                            ? tr("Models write their captions when the study is created.")
                            : lines.mid(0, 4).join('\n'));
}

void SystemList::askForModel()
{
    const auto withOwn = [](std::vector<std::string> names) {
        names.insert(names.begin(), "");
        return names;
    };
    QDialog dialog(this);
    dialog.setWindowTitle(tr("Add a Model"));
    QComboBox* model = choiceOf(tr("Model"), shippedModelsInOrder(), titleOfModel);
    std::error_code absent;
    for (const auto& run : std::filesystem::directory_iterator(m_runsFolder, absent)) {
        if (std::filesystem::exists(run.path() / modelFileName, absent)) {
            model->addItem(qText(run.path().filename()), qText(run.path()));
        }
    }
    const auto browse = [&] {
        if (const QString folder = QFileDialog::getExistingDirectory(&dialog, tr("A Model's Folder"));
            !folder.isEmpty()) {
            model->addItem(QDir(folder).dirName(), folder);
            model->setCurrentIndex(model->count() - 1);
        }
    };
    QComboBox* backbone = choiceOf(tr("Backbone"), withOwn(backboneNames()), titleOfBackbone);
    QComboBox* attention = choiceOf(tr("Attention"), withOwn(attentionNames()), titleOfAttention);
    QDialogButtonBox* buttons = buttonsOf(&dialog);
    auto* form = new QFormLayout(&dialog);
    for (QComboBox* box : {model, backbone, attention}) {
        form->addRow(box->accessibleName(), box);
    }
    form->addRow(rowOf({button(tr("Another Model's Folder…"), &dialog, browse), buttons}));
    if (dialog.exec() == QDialog::Accepted) {
        const ModelChoice modelChoice{model->currentData().toString().toStdString(),
                                      backbone->currentData().toString().toStdString(),
                                      attention->currentData().toString().toStdString()};
        add({QStringList{Path(modelChoice.model).is_absolute() ? model->currentText() : titleOfModel(modelChoice.model),
                         titleOfBackbone(modelChoice.backbone), titleOfAttention(modelChoice.attention)}
                 .join(' ')
                 .simplified()
                 .toStdString(),
             modelChoice});
    }
}

void SystemList::askForCaptions(bool isFolder)
{
    if (const Path path = (isFolder ? QFileDialog::getExistingDirectory(this, tr("Captions")) : askForCaptionFile(this))
                              .toStdString();
        !path.empty()) {
        add({path.stem(), path});
    }
}

} // namespace cnm::inline studio_pages
