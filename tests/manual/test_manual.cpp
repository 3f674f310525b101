#include "base/json/settings.h"
#include "experiment/recipe_files.h"
#include "studio/shell/manual_window.h"
#include "support/markdown.h"

#include <QTextBlock>
#include <QTextDocument>

using namespace cnm;
using namespace cnm::testing;

namespace {

struct Outline {
    QStringList anchors;
    QStringList links;
};

Outline outlineOf(const Path& page)
{
    QTextDocument document;
    document.setMarkdown(textOfPage(page));
    Outline outline;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0) {
            outline.anchors << anchorOf(block.text());
        }
        for (const auto& part : block.textFormats()) {
            outline.links << part.format.anchorHref() << part.format.toImageFormat().name();
        }
    }
    outline.links.removeAll("");
    return outline;
}

} // namespace

class TestManual : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyLinkLeadsSomewhereAndEveryPageIsLinked()
    {
        std::set<Path> unreached;
        std::ranges::copy(filesIn({"docs"}, ""), std::inserter(unreached, unreached.end()));
        QStringList broken;
        for (const Path& page : filesIn({".", "docs", "packaging", "resources", "tests"}, ".md")) {
            for (const QString& link : outlineOf(page).links) {
                const QUrl target = QUrl::fromLocalFile(qt(page)).resolved(QUrl(link));
                const Path file = target.toLocalFile().toStdString();
                unreached.erase(file);
                if (target.isLocalFile() &&
                    (!std::filesystem::exists(file) ||
                     (target.hasFragment() && !outlineOf(file).anchors.contains(target.fragment())))) {
                    broken << qt(page) + ": " + link;
                }
            }
        }
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join('\n')));
        QVERIFY2(unreached.empty(), unreached.empty() ? "" : unreached.begin()->c_str());
    }

    void troubleshootingQuotesRealMessages()
    {
        QString sources;
        for (const Path& source : filesIn({"app", "model"}, "")) {
            sources += textOfPage(source);
        }
        const QStringList messages = matchesIn(textOfPage(inProject("docs/troubleshooting.md")), R"(\n\| `([^`]+)`)");
        QVERIFY(!messages.isEmpty());
        for (const QString& message : messages) {
            QVERIFY2(sources.contains(message), qPrintable(message));
        }
    }

    void theDefaultsFileHasEverySettingWithItsDefault()
    {
        Json stated = readJsonFile(inProject("resources/recipes/defaults.json"));
        stated["model"]["architecture"].erase("extra_modules"); // An empty table is not written.
        const auto inAnyOrder = [](const Json& json) { return nlohmann::json::parse(toText(json)); };
        QCOMPARE(qt(nlohmann::json::diff(inAnyOrder(stated), inAnyOrder(settingsToJson(Recipe()))).dump()), "[]");
    }
};

QTEST_MAIN(TestManual)
#include "test_manual.moc"
