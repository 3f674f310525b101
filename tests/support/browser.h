#pragma once

#include "base/files.h"
#include "support/testing.h"

#include <QProcess>
#include <QStandardPaths>
#include <QUrl>

#define SKIP_WITHOUT(program)                                                                                          \
    if (QStandardPaths::findExecutable(program).isEmpty()) {                                                           \
        QSKIP(program " is not installed");                                                                            \
    }

namespace cnm::testing {

/// Opens the page in headless Chromium without a network, with `script` after its own. Returns what the script passed
/// to report().
inline std::string inBrowser(const Path& page, const std::string& script)
{
    const Scratch scratch;
    writeFileAtomically(scratch / "page.html", readFile(page, 1 << 26) +
                                                   "<script>const press = key => document.body.dispatchEvent(new "
                                                   "KeyboardEvent('keydown', {key, bubbles: true}));"
                                                   "const report = text => { document.documentElement.textContent = "
                                                   "'REPORT:' + encodeURIComponent(text) + ':'; };" +
                                                   script + "</script>");
    QProcess chromium;
    chromium.start("chromium", {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                                "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + qt(scratch / "profile"),
                                "--virtual-time-budget=20000", "--dump-dom",
                                QUrl::fromLocalFile(qt(scratch / "page.html")).toString()});
    chromium.waitForFinished(120'000);
    return QUrl::fromPercentEncoding(
               QString(chromium.readAllStandardOutput()).section("REPORT:", 1).section(':', 0, 0).toUtf8())
        .toStdString();
}

} // namespace cnm::testing
