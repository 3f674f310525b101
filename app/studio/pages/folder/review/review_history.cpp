#include "studio/pages/folder/review/review_history.h"

#include "studio/common/undo_step.h"

#include <QDateTime>

namespace cnm::inline studio_pages {
namespace {

auto decisionsOf(auto& record)
{
    return std::tie(record.corrected, record.verdict, record.setAside, record.typedNames);
}

} // namespace

void ReviewHistory::change(const QString& name, std::map<size_t, PhotoRecord> records)
{
    std::erase_if(records, [this](const auto& entry) {
        return decisionsOf(entry.second) == decisionsOf(m_model->folder().records.at(entry.first));
    });
    if (!records.empty()) {
        push(new UndoStep(name, [this, other = std::move(records), isNew = true](bool) mutable {
            swapDecisions(other);
            if (!std::exchange(isNew, false)) {
                Q_EMIT revisited(other.begin()->first);
            }
        }));
    }
}

void ReviewHistory::swapDecisions(std::map<size_t, PhotoRecord>& records)
{
    std::vector<PhotoRecord> changed;
    for (auto& [index, other] : records) {
        PhotoRecord& value = changed.emplace_back(m_model->folder().records.at(index));
        auto own = decisionsOf(value);
        auto theirs = decisionsOf(other);
        own.swap(theirs);
        value.correctionTime = QDateTime::currentMSecsSinceEpoch();
        if (value.version.fingerprint.empty()) {
            value.version = PhotoVersion::of(m_model->folder().fileOf(index));
        }
        m_model->setRecord(index, value);
    }
    try {
        appendToJournal(m_model->folder().journal(), changed);
    } catch (const Error& error) {
        Q_EMIT failed(
            tr("This change lasts only until the window closes, so save the captions elsewhere. %1").arg(error.what()));
    }
}

} // namespace cnm::inline studio_pages
