#pragma once

#include "study/store.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

namespace cnm::inline study {

/// An open SQLite file whose every failure throws, naming `blamed`.
class StudyStore::Connection {
public:
    Connection(const Path& file, Path blamed, bool onlyReads = false)
        : m_blamed(std::move(blamed)), m_name(QUuid::createUuid().toString())
    {
        if (!QSqlDatabase::isDriverAvailable("QSQLITE")) {
            throw FileError(m_blamed, "Qt's SQLite driver is missing, so install libqt6sql6-sqlite");
        }
        m_database = QSqlDatabase::addDatabase("QSQLITE", m_name);
        m_database.setDatabaseName(QString::fromStdString(std::filesystem::absolute(file)));
        m_database.setConnectOptions(QString("QSQLITE_BUSY_TIMEOUT=30000") +
                                     (onlyReads ? ";QSQLITE_OPEN_READONLY" : ""));
        m_database.open();
    }

    ~Connection()
    {
        m_database = {};
        QSqlDatabase::removeDatabase(m_name);
    }

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Calls `read` for each row of the result, and returns how many rows were changed.
    int run(const QString& statement, const QVariantList& values = {},
            const std::function<void(const QSqlQuery&)>& read = {}) const
    {
        require(m_database.lastError());
        QSqlQuery query(m_database);
        query.setForwardOnly(true);
        if (query.prepare(statement)) {
            std::ranges::for_each(values, [&](const QVariant& value) { query.addBindValue(value); });
            query.exec();
        }
        while (read && query.isSelect() && query.next()) {
            read(query);
        }
        require(query.lastError());
        return query.numRowsAffected();
    }

    /// Of the last row; invalid without one.
    [[nodiscard]] QVariant value(const QString& statement, const QVariantList& values = {}) const
    {
        QVariant found;
        run(statement, values, [&](const QSqlQuery& row) { found = row.value(0); });
        return found;
    }

    /// A damaged one is one too, so that it is reported as such.
    [[nodiscard]] bool isDatabase() const
    {
        constexpr int notADatabase = 26; // SQLITE_NOTADB
        if (!m_database.isOpen()) {
            return false;
        }
        QSqlQuery query(m_database);
        if (!query.exec("PRAGMA page_count") || !query.next()) {
            return query.lastError().nativeErrorCode().toInt() != notADatabase;
        }
        return query.value(0).toInt() > 0; // SQLite takes an empty file for a new database.
    }

    void transact(const std::function<void()>& work) const
    {
        run("BEGIN IMMEDIATE");
        try {
            work();
            run("COMMIT");
        } catch (...) {
            QSqlQuery(m_database).exec("ROLLBACK");
            throw;
        }
    }

private:
    void require(const QSqlError& error) const
    {
        if (error.isValid()) {
            throw FileError(m_blamed,
                            "the study cannot be read or written (" + error.databaseText().toStdString() + ")");
        }
    }

    Path m_blamed;
    QString m_name;
    QSqlDatabase m_database;
};

} // namespace cnm::inline study
