#include "studio/pages/explain/swapping/cell_catalogue.h"

#include "export/model_names.h"
#include "hub/weights_store.h"
#include "spec/attention_types.h"

#include "widgets/painters/theme.h"

namespace cnm::inline studio_pages {
namespace {

GridTable shippedTable(const std::string& name)
{
    const Path file = resourceFolder() / "grid" / (name + ".csv");
    return std::filesystem::exists(file) ? readGridTable(file) : GridTable();
}

} // namespace

CellCatalogue::CellCatalogue(const std::string& model) : m_own{defaultBackbone, attentionTypes.front().name}
{
    const HubSettings hub = HubSettings::fromEnvironment();
    for (const std::string& attention : attentionNames()) {
        QString obstacle;
        ModelHeader header;
        try {
            m_own = readModelHeader(findModel(model));
            header = readModelHeader(findModelFiles({.model = model, .attention = attention}).model);
        } catch (const Error& error) {
            obstacle = error.what();
        }
        for (const std::string& backbone : backboneNames()) {
            SwapCell cell{
                {model, backbone == header.backbone ? "" : backbone, attention == m_own.attention ? "" : attention},
                backbone,
                attention,
                {},
                obstacle,
                isDownloaded(publishedWeights(backbone), hub)};
            try {
                cell.adapter = obstacle.isEmpty() ? adapterFor(header, backbone) : AdapterFile();
            } catch (const NoSuchCell& error) {
                cell.obstacle = error.what();
            }
            m_cells.push_back(cell);
        }
    }
    if (std::ranges::count(shippedModels(), model) > 0) {
        m_measured = shippedTable(model);
        m_ofStarter = shippedTable(model + "-starter");
    }
}

const SwapCell& CellCatalogue::cellOf(const std::string& backbone, const std::string& attention) const
{
    for (const SwapCell& cell : m_cells) {
        if (cell.backbone == (backbone.empty() ? m_own.backbone : backbone) &&
            cell.attention == (attention.empty() ? m_own.attention : attention)) {
            return cell;
        }
    }
    throw Error("there is no cell of " + backbone + " and " + attention);
}

std::pair<QString, QString> CellCatalogue::scoreOf(const SwapCell& cell, int beamWidth) const
{
    const bool isStarter = cell.adapter.kind == AdapterKind::Starter;
    const GridTable& table = isStarter ? m_ofStarter : m_measured;
    const auto row = std::ranges::find_if(table, [&](const GridRow& one) {
        return (isStarter || one.backbone == cell.backbone) && one.attention == cell.attention && one.beam == beamWidth;
    });
    if (row == table.end() || cell.adapter.kind == AdapterKind::Own) {
        return {cell.adapter.kind == AdapterKind::Own ? tr("your adapter") : "–", tr("Its score is not measured.")};
    }
    const auto number = [&](const char* key) { return QString::number(row->numbers.at(key), 'f', 1); };
    if (isStarter) {
        return {"–", tr("Its score is not measured. On %1, which it never saw, the starter adapter scored "
                        "CIDEr-D %2.")
                         .arg(titleOfBackbone(row->backbone), number("cider"))};
    }
    const double margin = (row->numbers.at(ciderHighKey) - row->numbers.at(ciderLowKey)) / 2;
    return {number("cider") + " ±" + QString::number(margin, 'f', 1),
            tr("CIDEr-D %1 (95% interval %2 to %3) on COCO validation photos. %4 million parameters.")
                .arg(number("cider"), number(ciderLowKey), number(ciderHighKey), number(parametersKey))};
}

} // namespace cnm::inline studio_pages
