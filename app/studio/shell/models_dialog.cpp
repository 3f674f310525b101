#include "studio/shell/models_dialog.h"

#include "base/resources.h"
#include "experiment/run_lock.h"
#include "export/model_names.h"
#include "hub/weights_store.h"
#include "spec/model_choice.h"

#include <QFile>

namespace cnm::inline studio_shell {
namespace {

namespace fs = std::filesystem;

uintmax_t bytesUnder(const Path& place)
{
    std::error_code ignored;
    uintmax_t bytes = fs::is_regular_file(place, ignored) ? fs::file_size(place, ignored) : 0;
    for (const auto& entry : fs::recursive_directory_iterator(place, ignored)) {
        bytes += entry.is_regular_file(ignored) ? entry.file_size(ignored) : 0;
    }
    return bytes;
}

std::function<void()> trashing(const Path& place)
{
    return [place] {
        if (!QFile::moveToTrash(qText(place))) {
            throw FileError(place, "cannot be moved to the trash");
        }
    };
}

} // namespace

ModelsDialog::ModelsDialog(Path runsFolder, QWidget* parent)
    : QDialog(parent), m_runsFolder(std::move(runsFolder)),
      m_table(flatTree(tr("Models"), {tr("Model"), tr("Kind"), tr("Licence"), tr("Size")})), m_notice(new NoticeBar),
      m_remove(button(tr("Remove…"), this, [this] { removeCurrent(); }))
{
    setWindowTitle(tr("Models on Disk"));
    resize(720, 520);
    addTo(new QVBoxLayout(this),
          {m_notice, m_table,
           faintLabel(tr("Downloads are in the Hugging Face cache, which other programs share, and come "
                         "back when they are next needed. Your own models go to the trash.")),
           rowOf({m_remove, nullptr, button(tr("Close"), this, [this] { accept(); })})});
    connect(m_table, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        m_remove->setEnabled(item != nullptr && m_removers.at(m_table->indexOfTopLevelItem(item)));
    });
    fill();
}

void ModelsDialog::add(const QStringList& cells, const Path& place, const std::function<void()>& remove)
{
    m_removers.push_back(remove);
    auto* item = new QTreeWidgetItem(
        m_table, cells + QStringList{locale().formattedDataSize(static_cast<qint64>(bytesUnder(place)), 1,
                                                                QLocale::DataSizeSIFormat)});
    item->setToolTip(0, plainTooltip(qText(place)));
}

void ModelsDialog::fill()
{
    m_table->clear();
    m_removers.clear();
    const HubSettings settings = HubSettings::fromEnvironment();
    for (const PublishedWeights& weights : catalogue()) {
        if (const auto file = cachedFile(weights, settings)) {
            add({qText(weights.title), tr("Downloaded"), qText(weights.licence)}, *file,
                [=] { removeFromCache(weights, settings); });
        }
    }
    for (const std::string& backbone : backboneNames()) {
        for (const std::string& target : backboneNames()) {
            const Path file = ownAdapterFile(backbone, target);
            if (std::error_code ignored; fs::exists(file, ignored)) {
                add({qText(publishedWeights(backbone).title), tr("Your adapter"), tr("Yours")}, file, trashing(file));
            }
        }
    }
    std::error_code absent;
    for (const auto& run : fs::directory_iterator(m_runsFolder, absent)) {
        if (fs::exists(run.path() / modelFileName, absent)) {
            add({qText(run.path().filename()), tr("Your model"), tr("Yours")}, run, [folder = run.path()] {
                const RunLock notTraining(folder);
                trashing(folder)();
            });
        }
    }
    for (const std::string& model : shippedModels()) {
        add({titleOfModel(model), tr("Shipped"), "GPL-3.0-or-later"}, findModel(model), {});
    }
    m_table->setCurrentItem(m_table->topLevelItem(0));
}

void ModelsDialog::removeCurrent()
{
    if (askWhich(this, windowTitle(), tr("Remove %1?").arg(m_table->currentItem()->text(0)), {tr("Remove")}) == 0) {
        m_notice->attempt(m_removers.at(m_table->indexOfTopLevelItem(m_table->currentItem())));
        fill();
    }
}

} // namespace cnm::inline studio_shell
