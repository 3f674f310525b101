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

/// The page as it stands once headless Chromium has let it run. No host but this computer can be reached.
inline QString domOf(const QString& url, const Path& profile)
{
    QProcess chromium;
    chromium.start("chromium", {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                                "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                "--user-data-dir=" + qt(profile), "--virtual-time-budget=20000", "--dump-dom", url});
    chromium.waitForFinished(120'000);
    return chromium.readAllStandardOutput();
}

/// To stand after a page's own scripts. It can call press() and report().
inline std::string testScript(const std::string& script)
{
    return "<script>const press = key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: "
           "true}));"
           "const report = text => { document.documentElement.textContent = 'REPORT:' + encodeURIComponent(text) + "
           "':'; };" +
           script + "</script>";
}

inline std::string reportIn(const QString& dom)
{
    return QUrl::fromPercentEncoding(dom.section("REPORT:", 1).section(':', 0, 0).toUtf8()).toStdString();
}

/// Opens the page with `script` after its own, and returns what the script passed to report().
inline std::string inBrowser(const Path& page, const std::string& script)
{
    const Scratch scratch;
    writeFileAtomically(scratch / "page.html", readFile(page, 1 << 26) + testScript(script));
    return reportIn(domOf(QUrl::fromLocalFile(qt(scratch / "page.html")).toString(), scratch / "profile"));
}

} // namespace cnm::testing
