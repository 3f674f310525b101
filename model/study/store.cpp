#include "study/store.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/json/json.h"
#include "base/local_memory.h"
#include "data/photo_files.h"
#include "study/connection.h"
#include "study/shown_caption.h"

#include <QDateTime>
#include <QScopeGuard>

#include <fstream>

namespace cnm::inline study {
namespace {

constexpr int applicationId = 0x434E4D53; // "CNMS"

constexpr std::array schema{"CREATE TABLE study (id TEXT NOT NULL, design TEXT NOT NULL)",
                            "CREATE TABLE systems (system INTEGER PRIMARY KEY, name TEXT NOT NULL)",
                            "CREATE TABLE photos (photo INTEGER PRIMARY KEY, name TEXT, file BLOB, relative_file BLOB, "
                            "bytes INTEGER, checksum TEXT)",
                            "CREATE TABLE captions (photo INTEGER, system INTEGER, original TEXT, shown TEXT, cider "
                            "REAL, trace BLOB, PRIMARY KEY (photo, system))",
                            "CREATE TABLE raters (rater INTEGER PRIMARY KEY, excluded INTEGER NOT NULL DEFAULT 0)",
                            "CREATE TABLE items (rater INTEGER, position INTEGER, kind INTEGER, photo INTEGER, "
                            "left_system INTEGER, right_system INTEGER, decoy TEXT, scored TEXT, "
                            "PRIMARY KEY (rater, position))",
                            "CREATE TABLE answers (rater INTEGER, position INTEGER, time INTEGER, state INTEGER, "
                            "choices TEXT, milliseconds INTEGER, comment TEXT, errors TEXT, "
                            "UNIQUE (rater, position, time, state, choices))",
                            visitorsTable,
                            metricsTable};

std::string firstBytes(const Path& file, size_t count)
{
    std::string bytes(count, '\0');
    std::ifstream stream(file, std::ios::binary);
    bytes.resize(static_cast<size_t>(stream.read(bytes.data(), static_cast<std::streamsize>(count)).gcount()));
    return bytes;
}

bool isThePhoto(const Path& file, const StudyPhoto& photo)
{
    std::error_code absent;
    return std::cmp_equal(std::filesystem::file_size(file, absent), photo.bytes) &&
           photo.checksum == (photo.checksum.starts_with("start ")
                                  ? "start " + std::to_string(checksum(firstBytes(file, 1 << 16)))
                                  : describePhoto(file, {}).checksum);
}

QVariantList placesOf(const Path& photo, const Path& study)
{
    return {QByteArray::fromStdString(privateName(photo)), QByteArray::fromStdString(maskedPathToPhoto(photo, study))};
}

QString insertionInto(const char* table, const QVariantList& values)
{
    return QString("INSERT OR IGNORE INTO %1 VALUES (%2?)").arg(table, QString("?, ").repeated(values.size() - 1));
}

bool areWithin(const std::vector<int>& indices, size_t count)
{
    return std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end() &&
           std::ranges::all_of(indices, [count](int index) { return index >= 0 && std::cmp_less(index, count); });
}

} // namespace

bool fits(const StudyPlan& plan, const StudyItem& item, const Answer& answer)
{
    const StudyDesign& design = plan.design;
    const size_t criteria = answer.state == AnswerState::Given ? design.criteria.size() : 0;
    const std::vector<int> systems = item.systems();
    if (item.kind == ItemKind::Identical || answer.choices.size() != (design.task == StudyTask::Pairs ? criteria : 0) ||
        answer.points.size() != criteria * item.scored.size() ||
        answer.errors.size() != (design.marksErrors && criteria > 0 ? systems.size() : 0)) {
        return false;
    }
    for (size_t index = 0; index < answer.points.size(); ++index) {
        if (!areWithin({answer.points[index]}, design.criteria[index % criteria].scale.size())) {
            return false;
        }
    }
    for (size_t caption = 0; const auto& [words, tags] : answer.errors) {
        const std::string& shown = plan.captionOf(item, systems[caption++]);
        if ((!words.empty() && !areWithin(words, shownWords(shown).size())) ||
            !areWithin(tags, design.errorTags.size())) {
            return false;
        }
    }
    return true;
}

StudyPhoto describePhoto(const Path& file, const std::string& name)
{
    const std::string digest = hexadecimal(digestOfFile(file));
    return {name, file, static_cast<int64_t>(std::filesystem::file_size(file)), digest};
}

std::string raterName(int rater)
{
    return (rater < 9 ? "rater-0" : "rater-") + std::to_string(rater + 1);
}

bool StudyStore::isStudy(const Path& file)
{
    requireReadableFile(file);
    return Connection(file, file, true).isDatabase();
}

void StudyStore::insertFrom(const Connection& database, const StudyPlan& plan, size_t firstSystem, size_t firstRater)
{
    const auto insert = [&](const char* table, const QVariantList& values) {
        database.run(insertionInto(table, values), values);
    };
    database.run("UPDATE study SET design = ?", {sqlText(toText(designToJson(plan.design)))});
    for (auto system = static_cast<int>(firstSystem); system < std::ssize(plan.systems); ++system) {
        insert("systems", {system, sqlText(plan.systems[system])});
        for (int photo = 0; photo < std::ssize(plan.photos); ++photo) {
            const auto& [original, cider, trace] = plan.captions[photo][system];
            insert("captions", {photo, system, sqlText(original), sqlText(plan.shown[photo][system]),
                                cider ? QVariant(*cider) : QVariant(),
                                trace.empty() ? QVariant() : QVariant(qCompress(QByteArray::fromStdString(trace)))});
        }
    }
    for (auto rater = static_cast<int>(firstRater); rater < std::ssize(plan.items); ++rater) {
        insert("raters", {rater, 0});
        for (int position = 0; const StudyItem& item : plan.items[rater]) {
            insert("items", {rater, position++, static_cast<int>(item.kind), item.photo, item.left, item.right,
                             sqlText(item.decoy), sqlText(toText(item.scored))});
        }
    }
}

void StudyStore::create(const Path& file, const StudyPlan& plan)
{
    const Path draft = file.string() + "." + plan.id + ".tmp";
    std::error_code error;
    std::filesystem::create_directories(file.parent_path(), error);
    const auto tidy = qScopeGuard([&] { std::filesystem::remove(draft, error); });
    {
        const Connection database(draft, file);
        database.transact([&] {
            database.run(QString("PRAGMA application_id = %1").arg(applicationId));
            database.run(QString("PRAGMA user_version = %1").arg(studyFormat));
            std::ranges::for_each(schema, [&](const char* statement) { database.run(statement); });
            database.run("INSERT INTO study VALUES (?, '')", {sqlText(plan.id)});
            for (int photo = 0; const auto& [name, path, bytes, sum] : plan.photos) {
                const QVariantList places = placesOf(path, file);
                database.run("INSERT INTO photos VALUES (?, ?, ?, ?, ?, ?)",
                             {photo++, sqlText(name), places[0], places[1], qint64{bytes}, sqlText(sum)});
            }
            insertFrom(database, plan, 0, 0);
        });
    }
    if (std::filesystem::exists(file, error)) {
        throw FileError(file, "it exists already, and a study never replaces a file");
    }
    if (std::filesystem::rename(draft, file, error); error) {
        throw FileError(file, "cannot be written (" + error.message() + ")");
    }
}

StudyStore::StudyStore(const Path& file) : StudyStore(file, Reading()) {}

StudyStore::StudyStore(const Path& file, Reading known)
    : m_file(file), m_plan(std::move(known.plan)), m_wording(std::move(known.wording)),
      m_maskedPaths(std::move(known.maskedPaths)), m_pathFinder(file)
{
    if (isStudy(file)) {
        m_database = std::make_unique<Connection>(file, file);
    }
    if (!m_database || m_database->value("PRAGMA application_id").toInt() != applicationId) {
        throw FileError(file, "this is not a study");
    }
    m_database->run("PRAGMA synchronous = EXTRA");
    migrate();
    catchUp();
}

std::string StudyStore::storedWording() const
{
    return m_database->value("SELECT design || (SELECT group_concat(hex(name)) FROM systems) FROM study")
        .toString()
        .toStdString();
}

bool StudyStore::catchUp()
{
    const int64_t version = m_database->value("PRAGMA data_version").toLongLong();
    if (std::exchange(m_dataVersion, version) == version && !m_plan.id.empty()) {
        return false;
    }
    // As one snapshot, since a server may be adding a rater.
    m_database->run("SAVEPOINT reading");
    const auto done = qScopeGuard([this] { m_database->attempt("RELEASE reading"); });
    if (const std::string wording = storedWording(); m_plan.id.empty() || wording != m_wording) {
        blamingFile(m_file, "study", [this] { readPlan(); });
        m_wording = wording;
    }
    return true;
}

StudyStore::~StudyStore() = default;

void StudyStore::readPlan()
{
    const auto require = [this](bool holds) {
        if (!holds) {
            throw FileError(m_file, "the study is damaged (its tables do not agree)");
        }
    };
    m_maskedPaths.clear();
    m_database->run("SELECT id, design FROM study", {}, [&](const QSqlQuery& row) {
        m_plan = {stringAt(row, 0), designFromJson(parseJson(stringAt(row, 1), m_file))};
    });
    m_database->run("SELECT name FROM systems ORDER BY system", {},
                    [&](const QSqlQuery& row) { m_plan.systems.push_back(stringAt(row, 0)); });
    m_database->run(
        "SELECT name, file, bytes, checksum, relative_file FROM photos ORDER BY photo", {}, [&](const QSqlQuery& row) {
            m_plan.photos.push_back({stringAt(row, 0), stringAt(row, 1), row.value(2).toLongLong(), stringAt(row, 3)});
            m_maskedPaths.emplace_back(stringAt(row, 4));
        });
    const auto isPhoto = [this](int photo) { return photo >= 0 && photo < std::ssize(m_plan.photos); };
    const auto isSystem = [this](int system) { return system >= 0 && system < std::ssize(m_plan.systems); };
    require(!m_plan.id.empty() && m_plan.design.raters == m_database->value("SELECT count(*) FROM raters").toInt());
    require(std::ranges::all_of(m_plan.design.pairs,
                                [&](const SystemPair& pair) { return isSystem(pair.first) && isSystem(pair.second); }));
    m_plan.captions.resize(m_plan.photos.size(), std::vector<StudyCaption>(m_plan.systems.size()));
    m_plan.shown.resize(m_plan.photos.size(), std::vector<std::string>(m_plan.systems.size()));
    m_database->run("SELECT photo, system, original, shown, cider FROM captions", {}, [&](const QSqlQuery& row) {
        const int photo = row.value(0).toInt();
        const int system = row.value(1).toInt();
        require(isPhoto(photo) && isSystem(system));
        m_plan.captions[photo][system] = {stringAt(row, 2),
                                          row.isNull(4) ? std::nullopt : std::optional(row.value(4).toDouble())};
        m_plan.shown[photo][system] = stringAt(row, 3);
    });
    m_plan.items.resize(m_plan.design.raters);
    m_database->run(
        "SELECT rater, kind, photo, left_system, right_system, decoy, scored FROM items ORDER BY rater, position", {},
        [&](const QSqlQuery& row) {
            const int rater = row.value(0).toInt();
            const std::string list = stringAt(row, 6);
            const StudyItem item{static_cast<ItemKind>(row.value(1).toInt() & 3),
                                 row.value(2).toInt(),
                                 row.value(3).toInt(),
                                 row.value(4).toInt(),
                                 stringAt(row, 5),
                                 list == "[]" ? std::vector<int>() : parseJson(list, m_file).get<std::vector<int>>()};
            const std::vector<int> systems = item.systems();
            const auto decoys = std::ranges::count(systems, decoySystem);
            require(rater >= 0 && rater < m_plan.design.raters && isPhoto(item.photo) &&
                    decoys == (item.kind == ItemKind::Check ? 1 : 0) &&
                    item.scored.empty() == (m_plan.design.task == StudyTask::Pairs) &&
                    (!item.scored.empty() || item.left != item.right) &&
                    std::ranges::count_if(systems, isSystem) + decoys == std::ssize(systems));
            m_plan.items[rater].push_back(item);
        });
}

int StudyStore::raterNamed(const std::string& name) const
{
    for (int rater = 0; rater < m_plan.design.raters; ++rater) {
        if (name == raterName(rater) || name == std::to_string(rater + 1)) {
            return rater;
        }
    }
    throw FileError(m_file, "it has no rater \"" + name + "\", only 1 to " + std::to_string(m_plan.design.raters));
}

void StudyStore::requireFits(int rater, const Answer& answer) const
{
    const bool isAsked = rater >= 0 && rater < std::ssize(m_plan.items) && answer.position >= 0 &&
                         answer.position < std::ssize(m_plan.items[rater]);
    if (!isAsked || !fits(m_plan, m_plan.items[rater][answer.position], answer)) {
        throw FileError(m_file, "an answer of " + raterName(rater) + " does not fit the study's items and criteria");
    }
}

std::vector<Answer> StudyStore::logOf(int rater) const
{
    std::vector<Answer> log;
    const auto read = [&](const QSqlQuery& row) {
        Answer answer{row.value(0).toInt(),
                      static_cast<AnswerState>(row.value(1).toInt()),
                      {},
                      row.value(3).toLongLong(),
                      stringAt(row, 4),
                      row.value(5).toLongLong()};
        for (const QString& choice : row.value(2).toString().split(' ', Qt::SkipEmptyParts)) {
            m_plan.design.task == StudyTask::Pairs ? answer.choices.push_back(parseChoice(choice.toStdString()))
                                                   : answer.points.push_back(choice.toInt());
        }
        for (const Json& caption : m_plan.design.marksErrors ? parseJson(stringAt(row, 6), m_file) : Json::array()) {
            answer.errors.push_back({caption.at(0), caption.at(1)});
        }
        requireFits(rater, answer);
        log.push_back(answer);
    };
    blamingFile(m_file, "study", [&] {
        m_database->run("SELECT position, state, choices, milliseconds, comment, time, errors "
                        "FROM answers WHERE rater = ? ORDER BY position, time, rowid",
                        {rater}, read);
    });
    return log;
}

std::map<int, Answer> StudyStore::answersOf(int rater) const
{
    std::map<int, Answer> answers;
    for (const Answer& answer : logOf(rater)) {
        answers[answer.position] = answer;
    }
    std::erase_if(answers, [](const auto& entry) { return entry.second.state == AnswerState::Undone; });
    return answers;
}

void StudyStore::record(int rater, Answer answer)
{
    const qint64 latest =
        m_database->value("SELECT max(time) FROM answers WHERE rater = ? AND position = ?", {rater, answer.position})
            .toLongLong();
    answer.time = std::max(latest + 1, QDateTime::currentMSecsSinceEpoch());
    merge(rater, {answer});
}

int StudyStore::merge(int rater, const std::vector<Answer>& answers)
{
    int added = 0;
    m_database->transact([&] {
        for (const Answer& answer : answers) {
            requireFits(rater, answer);
            std::string choices;
            for (const VoteChoice choice : answer.choices) {
                choices.append(choices.empty() ? "" : " ").append(choiceName(choice));
            }
            for (const int point : answer.points) {
                choices.append(choices.empty() ? "" : " ").append(std::to_string(point));
            }
            Json errors = Json::array();
            for (const auto& [words, tags] : answer.errors) {
                errors.push_back(Json::array({words, tags}));
            }
            const QVariantList values{rater,
                                      answer.position,
                                      qint64{answer.time},
                                      static_cast<int>(answer.state),
                                      sqlText(choices),
                                      qint64{answer.milliseconds},
                                      sqlText(answer.comment),
                                      sqlText(toText(errors))};
            added += m_database->run(insertionInto("answers", values), values);
        }
    });
    return added;
}

bool StudyStore::isExcluded(int rater) const
{
    return m_database->value("SELECT excluded FROM raters WHERE rater = ?", {rater}).toBool();
}

void StudyStore::setExcluded(int rater, bool isExcluded)
{
    m_database->run("UPDATE raters SET excluded = ? WHERE rater = ?", {isExcluded ? 1 : 0, rater});
}

std::string StudyStore::traceOf(int photo, int system) const
{
    const QByteArray packed =
        m_database->value("SELECT trace FROM captions WHERE photo = ? AND system = ?", {photo, system}).toByteArray();
    return packed.isEmpty() ? "" : qUncompress(packed).toStdString();
}

std::optional<Path> StudyStore::find(int photo) const
{
    const StudyPhoto& wanted = m_plan.photos.at(photo);
    const auto isWanted = [&](const Path& file) { return isThePhoto(file, wanted); };
    const Path remembered = pathOfPrivateName(wanted.file);
    return isWanted(remembered) ? remembered : m_pathFinder.find(m_maskedPaths.at(photo), isWanted);
}

Path StudyStore::locate(int photo) const
{
    if (const auto file = find(photo)) {
        return *file;
    }
    throw FileError(pathOfPrivateName(m_plan.photos.at(photo).file),
                    "this photo of the study has moved or changed, so relink the photos");
}

int StudyStore::relink(const Path& folder)
{
    m_database->run("PRAGMA secure_delete = ON"); // Format 1 has whole paths, which should leave no trace.
    m_pathFinder = MaskedPathFinder(m_file);
    std::multimap<uintmax_t, Path> bySize;
    for (std::error_code ignored; const Path& file : photosUnder(folder)) {
        bySize.emplace(std::filesystem::file_size(file, ignored), file);
    }
    int missing = 0;
    m_database->transact([&] {
        for (int index = 0; index < std::ssize(m_plan.photos); ++index) {
            StudyPhoto& photo = m_plan.photos[index];
            const auto [first, last] = bySize.equal_range(photo.bytes);
            const auto found =
                std::find_if(first, last, [&](const auto& entry) { return isThePhoto(entry.second, photo); });
            if (found != last) {
                photo.file = std::filesystem::absolute(found->second);
                m_database->run("UPDATE photos SET file = ?, relative_file = ? WHERE photo = ?",
                                placesOf(photo.file, m_file) << index);
            } else if (!find(index)) {
                ++missing;
            }
        }
    });
    return missing;
}

} // namespace cnm::inline study
