#include "hub/hub_settings.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

namespace cnm::inline hub {
namespace {

QString firstSet(const QProcessEnvironment& environment, std::initializer_list<const char*> names,
                 const QString& fallback = {})
{
    for (const char* name : names) {
        if (const QString value = environment.value(name).trimmed(); !value.isEmpty()) {
            return value;
        }
    }
    return fallback;
}

/// Expands a leading ~, $NAME and ${NAME}. Variables that are not set stay as they are.
QString expanded(QString path, const QProcessEnvironment& environment)
{
    if (path == "~" || path.startsWith("~/")) {
        path.replace(0, 1, environment.value("HOME", QDir::homePath()));
    }
    static const QRegularExpression variable(R"(\$(\w+)|\$\{(\w+)\})");
    QString result;
    qsizetype copied = 0;
    for (const auto& match : variable.globalMatch(path)) {
        result += path.mid(copied, match.capturedStart() - copied) +
                  environment.value(match.captured(1) + match.captured(2), match.captured());
        copied = match.capturedEnd();
    }
    return result + path.mid(copied);
}

} // namespace

HubSettings HubSettings::fromEnvironment(const QProcessEnvironment& environment)
{
    const auto path = [&](std::initializer_list<const char*> names, const QString& fallback) {
        return expanded(firstSet(environment, names, fallback), environment);
    };
    const QString home = path({"HF_HOME"}, firstSet(environment, {"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface");
    HubSettings settings;
    settings.cache = path({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home + "/hub").toStdString();
    settings.localFolder = path({"CNM_WEIGHTS_DIR"}, {}).toStdString();
    settings.endpoint = QUrl(firstSet(environment, {"HF_ENDPOINT"}, "https://huggingface.co"));
    settings.wheelHost = QUrl(firstSet(environment, {"CNM_WHEEL_HOST"}, "https://files.pythonhosted.org"));
    settings.token = firstSet(environment, {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}).toUtf8();
    if (QFile file(path({"HF_TOKEN_PATH"}, home + "/token"));
        settings.token.isEmpty() && file.open(QIODevice::ReadOnly)) {
        settings.token = file.readLine(4096).trimmed();
    }
    const auto isOn = [&](std::initializer_list<const char*> names) {
        return QStringList{"1", "on", "yes", "true"}.contains(firstSet(environment, names), Qt::CaseInsensitive);
    };
    if (isOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) {
        settings.token.clear();
    }
    settings.offline = isOn({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
    settings.certificateFile = firstSet(environment, {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"});
    if (const int seconds = firstSet(environment, {"HF_HUB_DOWNLOAD_TIMEOUT"}).toInt(); seconds > 0) {
        settings.timeout = std::chrono::seconds(std::min(seconds, 86'400));
    }
    return settings;
}

} // namespace cnm::inline hub
