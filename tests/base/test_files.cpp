#include "base/files.h"
#include "base/settings.h"
#include "support/testing.h"

#include <future>

using namespace cnm;
using namespace cnm::testing;

namespace {

struct Inner {
    double rate = 0.5;
    void fields(const auto& visit) { visit("rate", rate, 0, 1); }
};

struct Outer {
    int count = 2;
    bool on = false;
    Inner inner;
    void fields(const auto& visit)
    {
        visit("count", count, 1, 9);
        visit("on", on);
        visit("inner", inner);
    }
};

Outer parsed(const char* text)
{
    Outer settings;
    readSettings(parseJson(text, "recipe.json"), "recipe.json", settings);
    return settings;
}

} // namespace

class TestFiles : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void aFileThatIsBeingReplacedIsReadWhole()
    {
        const Scratch scratch;
        writeFileAtomically(scratch / "file", "x.");
        auto writer = std::async(std::launch::async, [&] {
            for (size_t round = 0; round < 200; ++round) {
                writeFileAtomically(scratch / "file", std::string(round % 7, 'x') + ".");
            }
        });
        while (writer.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            QVERIFY(readFile(scratch / "file", 100).ends_with('.'));
        }
    }

    void readsTextInAnyCommonEncoding()
    {
        using namespace std::string_literals;
        for (const std::string& bytes : {"caf\xC3\xA9"s, "\xEF\xBB\xBF\x63\x61\x66\xC3\xA9"s, "caf\xE9"s,
                                         "\xFF\xFE\x63\0\x61\0\x66\0\xE9\0"s, "\xFE\xFF\0\x63\0\x61\0\x66\0\xE9"s}) {
            writeFileAtomically(m_scratch / "text", bytes);
            QCOMPARE(readTextFile(m_scratch / "text", 100), "café");
        }
        QCOMPARE(splitLines("a\r\nb\rc\n\nd"), (std::vector<std::string>{"a", "b", "c", "", "d"}));
    }

    void namesTheFileAndTheCause()
    {
        VERIFY_FAILS_WITH(readFile(m_scratch / "absent", 10), "absent: there is no such file");
        VERIFY_FAILS_WITH(readFile(m_scratch / "", 10), "folder");
        writeFileAtomically(m_scratch / "long", "0123456789");
        VERIFY_FAILS_WITH(readFile(m_scratch / "long", 9), "long: the file is larger than the limit");
        VERIFY_FAILS_WITH(requireKnownFormat("new", 3, 2),
                          "new: it has format 3 but this program reads up to format 2");
    }

    void aFailedWriteLeavesNothingBehind()
    {
        writeFileAtomically(m_scratch / "out/taken/file", "kept");
        VERIFY_FAILS_WITH(writeFileAtomically(m_scratch / "out/taken", "new"), "taken: cannot be written");
        QCOMPARE(readFile(m_scratch / "out/taken/file", 10), "kept");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(m_scratch / "out"), {}), 1);
    }

    void limitsNestingButNotBracketsInText()
    {
        const std::string open(100'000, '[');
        VERIFY_FAILS_WITH(parseJson(open, "deep.json"), "deep.json: it is nested deeper");
        VERIFY_FAILS_WITH(parseJson("/* \" */" + open, "deep.json"), "nested deeper");
        QCOMPARE(parseJson("// " + open + "\n[\"\\\"" + open + "\"]", "flat.json").size(), 1U);
    }

    void settingsRoundTripAndKeepDefaults()
    {
        const Outer settings = parsed(R"({"on": true, "inner": {"rate": 1}} // a comment)");
        QCOMPARE(toText(settingsToJson(settings)), R"({"count":2,"on":true,"inner":{"rate":1.0}})");
    }

    void settingsRefuseMistakesByName()
    {
        VERIFY_FAILS_WITH(parsed(R"({"inner": {"rat": 1}})"), "recipe.json: there is no setting named inner.rat");
        VERIFY_FAILS_WITH(parsed(R"({"count": 2.5})"), "count must be a whole number from 1 to 9, not 2.5");
        VERIFY_FAILS_WITH(parsed(R"({"inner": {"rate": 2}})"), "inner.rate must be a number from 0 to 1");
        VERIFY_FAILS_WITH(parsed(R"({"on": "yes"})"), "on must be a boolean");
        VERIFY_FAILS_WITH(parsed("{\n\"on\": }"), "line 2");
    }
};

QTEST_APPLESS_MAIN(TestFiles)
#include "test_files.moc"
