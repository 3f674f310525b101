// Runs each page's blocks that are marked "sh", in order and in one trial folder, as a reader would.

#include "base/resources.h"
#include "support/markdown.h"
#include "support/served_weights.h"

#include <QProcess>

using namespace cnm;
using namespace cnm::testing;

namespace {

QStringList commandsOf(const QString& page)
{
    return matchesIn(textOfPage(inProject("docs") / page.toStdString()), "\n```sh\n(.*?)```");
}

} // namespace

class TestGuides : public QObject {
    Q_OBJECT
    Scratch m_project;

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        std::filesystem::create_directory(m_project / "build");
        std::filesystem::create_directory_symlink(installPrefix() / "bin", m_project / "build/bin");
        std::filesystem::create_directory_symlink(inProject("resources"), m_project / "resources");
    }

    void theExampleWorks_data()
    {
        QTest::addColumn<QString>("printed");
        QTest::addColumn<QString>("written");
        QTest::newRow("folders.md") << "Falcon 9 rocket" << "review.html";
        QTest::newRow("teaching.md") << "--word 2 is" << "comparison.pdf";
        QTest::newRow("studies.md") << "Simulated C" << "report.pdf";
        QTest::newRow("training.md") << "red saucer" << "my-model/model.safetensors";
        QTest::newRow("backbones.md") << "interaction" << "backbones.png";
        QTest::newRow("commands.md") << "brown dog" << "holiday/dog.jpg";
    }

    void theExampleWorks()
    {
        QFETCH(const QString, printed);
        QFETCH(const QString, written);
        QStringList commands = commandsOf(QTest::currentDataTag());
        commands.prepend(commandsOf("commands.md").first());
        commands.removeDuplicates();

        QProcess shell;
        shell.setWorkingDirectory(qt(m_project / ""));
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("bash", {"-ec", commands.join("")});
        shell.waitForFinished(-1);
        const QString output = shell.readAll();
        QVERIFY2(shell.exitCode() == 0, qPrintable(output.right(2000)));
        QVERIFY2(output.contains(printed), qPrintable(output.right(2000)));
        QVERIFY(std::filesystem::file_size(m_project / "build/trial" / written.toStdString()) > 0);
    }
};

QTEST_GUILESS_MAIN(TestGuides)
#include "test_guides.moc"
