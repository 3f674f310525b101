#include "base/files.h"
#include "base/json/lines.h"
#include "base/limits.h"
#include "base/table.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

class TestLimits : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    std::vector<TableRow> read(const std::string& text, const limits::Limit& rows = limits::tableRows)
    {
        writeFileAtomically(m_scratch / "a.csv", text);
        return readTable(m_scratch / "a.csv", [](const TableRow& row) { return row.cells.size() == 2; }, rows);
    }

private Q_SLOTS:
    void theManualHasEveryLimitAndNoOther()
    {
        std::vector<std::string> stated = splitLines(readFile(Path(CNM_SOURCE_DIR) / "docs/limits.md", 1 << 20));
        std::erase_if(stated,
                      [](const std::string& line) { return !line.starts_with("| ") || line == "| Input | At most |"; });
        QCOMPARE(stated.size(), limits::all.size());
        for (size_t row = 0; row < stated.size(); ++row) {
            QCOMPARE(qt(stated[row]),
                     qt(std::string("| ") + limits::all.at(row).what + " | " + limits::all.at(row).text() + " |"));
        }
    }

    void aTableMayReachItsLimitsButNotPassThem()
    {
        constexpr limits::Limit two{2, "rows", ""};
        QCOMPARE(read("a,b\n1,2\n\n3,4\n", two).size(), 3);
        VERIFY_FAILS_WITH(read("a,b\n1,2\n3,4\n5,6\n", two), "a.csv: line 4: it is past the limit of 2 rows");
        QCOMPARE(read("a,b\n" + std::string(limits::tableColumns - 1, ',') + "x").at(1).cells.size(),
                 limits::tableColumns.most);
        VERIFY_FAILS_WITH(read("a,b\n" + std::string(1 << 20, ',')), "line 2: it is past the limit of 16,384 columns");
    }

    void aLargeFileIsRefusedUnread()
    {
        writeFileAtomically(m_scratch / "traces.jsonl", "{}\n");
        std::filesystem::resize_file(m_scratch / "traces.jsonl", limits::traceListBytes + 1);
        VERIFY_FAILS_WITH(forEachJsonLine(m_scratch / "traces.jsonl", limits::traceListBytes, {}),
                          "traces.jsonl: the file is larger than the limit of 1 GiB");
    }
};

QTEST_GUILESS_MAIN(TestLimits)
#include "test_limits.moc"
