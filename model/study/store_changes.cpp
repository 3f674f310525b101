// What may change in a study after it has been made, other than its answers.
#include "study/store.h"

#include "base/json/json.h"
#include "study/connection.h"
#include "text/unicode.h"

#include <ranges>
#include <set>

namespace cnm::inline study {

void StudyStore::transact(const std::function<void()>& work)
{
    try {
        m_database->transact([&] {
            catchUp();
            work();
        });
    } catch (...) {
        // The plan may be ahead of what was rolled back, so the next look reads it again.
        m_wording.clear();
        m_dataVersion = -1;
        throw;
    }
}

void StudyStore::reword(const StudyDesign& design, const std::vector<std::string>& systems)
{
    transact([&] {
        StudyDesign worded = m_plan.design;
        if (!std::ranges::equal(design.criteria, worded.criteria, haveOneScale) ||
            design.errorTags.size() != worded.errorTags.size()) {
            throw FileError(m_file, "only words can be corrected, so the criteria, their points and the kinds of error "
                                    "must stay as many as they are");
        }
        worded.title = design.title;
        worded.criteria = design.criteria;
        worded.instructions = design.instructions;
        worded.consent = design.consent;
        worded.completionCode = design.completionCode;
        worded.errorTags = design.errorTags;
        requireSound(worded);
        std::set<std::string> names;
        std::ranges::transform(systems, std::inserter(names, names.end()),
                               [](const std::string& name) { return spellingKey(name); });
        if (names.size() != m_plan.systems.size() || systems.size() != names.size() || names.contains("")) {
            throw FileError(m_file, "each system needs a name of its own");
        }
        m_database->run("UPDATE study SET design = ?", {sqlText(toText(designToJson(worded)))});
        for (int system = 0; const std::string& name : systems) {
            m_database->run("UPDATE systems SET name = ? WHERE system = ?", {sqlText(name), system++});
        }
        m_plan.design = worded;
        m_plan.systems = systems;
        m_wording = storedWording();
    });
}

int StudyStore::addRaters(int count, std::optional<int> model)
{
    int first = 0;
    transact([&] {
        StudyDesign larger = m_plan.design;
        first = std::exchange(larger.raters, larger.raters + std::clamp(count, 1, mostRaters));
        requireSound(larger);
        for (int rater = first; rater < larger.raters; ++rater) {
            m_plan.items.push_back(
                reshuffled(m_plan.items.at(model.value_or(leastRated())), (uint64_t{1} << 32) + rater));
            insertItems(*m_database, rater, m_plan.items.back(), m_format);
        }
        m_database->run("UPDATE study SET design = ?", {sqlText(toText(designToJson(larger)))});
        m_plan.design = larger;
        m_wording = storedWording();
    });
    return first;
}

// The last of them, so that the sides are swapped in turn.
int StudyStore::leastRated() const
{
    std::vector<int> ratersOfPhoto(m_plan.photos.size());
    for (const StudyItem& item : std::views::join(m_plan.items)) {
        ratersOfPhoto[item.photo] += item.kind < ItemKind::Practice ? 1 : 0;
    }
    std::pair best(std::numeric_limits<double>::max(), 0);
    for (int rater = 0; rater < std::ssize(m_plan.items); ++rater) {
        double sum = 0;
        double count = 0;
        for (const StudyItem& item : m_plan.items[rater]) {
            sum += item.kind < ItemKind::Practice ? ratersOfPhoto[item.photo] : 0;
            count += item.kind < ItemKind::Practice ? 1 : 0;
        }
        best = sum / count <= best.first ? std::pair(sum / count, rater) : best;
    }
    return best.second;
}

// The table is made when it is first needed, so that studies of every format can be served.
std::map<int, Visitor> StudyStore::visitors() const
{
    std::map<int, Visitor> found;
    if (m_database->value("SELECT 1 FROM sqlite_master WHERE name = 'visitors'").isValid()) {
        m_database->run("SELECT key, rater, last_seen, replaced, worker, assignment, batch FROM visitors WHERE rater "
                        "BETWEEN 0 AND ?",
                        {m_plan.design.raters - 1}, [&](const QSqlQuery& row) {
                            found[row.value(1).toInt()] = {stringAt(row, 0),          row.value(1).toInt(),
                                                           row.value(2).toLongLong(), row.value(3).toBool(),
                                                           stringAt(row, 4),          stringAt(row, 5),
                                                           stringAt(row, 6)};
                        });
    }
    return found;
}

void StudyStore::setVisitor(const Visitor& visitor)
{
    m_database->transact([&] {
        m_database->run("CREATE TABLE IF NOT EXISTS visitors (rater INTEGER PRIMARY KEY, key TEXT, last_seen INTEGER, "
                        "replaced INTEGER, worker TEXT, assignment TEXT, batch TEXT)");
        m_database->run("INSERT OR REPLACE INTO visitors VALUES (?, ?, ?, ?, ?, ?, ?)",
                        {visitor.rater, sqlText(visitor.key), qint64{visitor.lastSeen}, visitor.isReplaced ? 1 : 0,
                         sqlText(visitor.worker), sqlText(visitor.assignment), sqlText(visitor.batch)});
    });
}

} // namespace cnm::inline study
