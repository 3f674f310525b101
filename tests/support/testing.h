#pragma once

#include "support/fixtures.h"

#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTest>

/// Passes if `statement` throws a cnm::Error whose message contains `text`.
#define VERIFY_FAILS_WITH(statement, text)                                                                             \
    do {                                                                                                               \
        const QString failure = cnm::testing::failureOf([&] { (void)(statement); });                                   \
        QVERIFY2(failure.contains(text), qPrintable("the failure was: " + failure));                                   \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance), qPrintable(QString::number(actual, 'g', 12)))

#define SKIP_WITHOUT_SHARED_DATA()                                                                                     \
    if (!std::filesystem::exists(cnm::testing::sharedData())) {                                                        \
        QSKIP("there is no data folder: set CNM_TEST_DATA");                                                           \
    }

namespace cnm::testing {

template <typename Function>
QString failureOf(const Function& run)
{
    try {
        run();
    } catch (const Error& error) {
        return error.what();
    }
    return "(none)";
}

/// Public data sets that are not part of the project.
inline Path sharedData()
{
    return qEnvironmentVariable("CNM_TEST_DATA", CNM_SOURCE_DIR "/../shared/data").toStdString();
}

inline QString qt(const Path& path)
{
    return QString::fromStdString(path.string());
}

/// Sets an environment variable until the result goes out of scope.
inline auto settingVariable(const char* name, const Path& value)
{
    auto restore = qScopeGuard([name, before = qgetenv(name)] { qputenv(name, before); });
    qputenv(name, value.c_str());
    return restore;
}

/// A folder that is removed with this object.
class Scratch {
public:
    Path operator/(const std::string& name) const { return Path(m_folder.path().toStdString()) / name; }

private:
    QTemporaryDir m_folder;
};

} // namespace cnm::testing
