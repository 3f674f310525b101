#include "hub/download.h"

#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QSslConfiguration>

#include <condition_variable>
#include <memory>
#include <mutex>

namespace cnm {
namespace {

using std::chrono::milliseconds;

constexpr int maxRetries = 5;
constexpr int maxRedirects = 10;
constexpr int maxRequestedWaitSeconds = 300;

/// A fault that may pass.
struct Interruption {
    std::string cause;
    milliseconds requestedWait{0};
};

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

milliseconds requestedWait(const QNetworkReply& reply)
{
    static const QRegularExpression secondsLeft(R"(\bt=(\d+))");
    const auto limit = secondsLeft.match(reply.rawHeader("RateLimit"));
    const int seconds =
        limit.hasMatch() && statusOf(reply) == 429 ? limit.captured(1).toInt() : reply.rawHeader("Retry-After").toInt();
    return std::chrono::seconds(std::clamp(seconds, 0, maxRequestedWaitSeconds));
}

class Transfer {
public:
    Transfer(const PublishedWeights& weights, const Path& partial, const HubSettings& settings, const Monitor& monitor)
        : m_weights(weights), m_settings(settings), m_monitor(monitor), m_file(partial)
    {
        if (!m_file.open(QIODevice::Append | QIODevice::Unbuffered)) {
            throw Error(cannotWrite());
        }
        if (m_file.size() > weights.bytes) {
            m_file.resize(0);
        }
    }

    [[nodiscard]] int64_t received() const { return m_file.size(); }

    /// Starts from the hub each time, since the signed link that it redirects to expires.
    std::optional<Interruption> attempt()
    {
        QUrl url = downloadUrl(m_weights, m_settings);
        for (int redirects = 0; redirects <= maxRedirects; ++redirects) {
            const auto reply = get(url);
            const QUrl target = reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
            if (target.isEmpty()) {
                return outcomeOf(*reply);
            }
            const QString scheme = url.scheme();
            url = url.resolved(target);
            if (url.scheme() != "https" && url.scheme() != scheme) {
                throw Error("the server redirected to an insecure address");
            }
        }
        throw Error("the server redirected too often");
    }

private:
    [[nodiscard]] std::string cannotWrite() const
    {
        return (m_file.fileName() + " cannot be written: " + m_file.errorString()).toStdString();
    }

    [[nodiscard]] QNetworkRequest requestFor(const QUrl& url) const
    {
        QNetworkRequest request(url);
        // Qt's own redirects would hand the token to the next host.
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        const auto origin = [](const QUrl& of) { return std::tuple(of.scheme(), of.host(), of.port()); };
        if (!m_settings.token.isEmpty() && origin(url) == origin(m_settings.endpoint)) {
            request.setRawHeader("Authorization", "Bearer " + m_settings.token);
        }
        request.setRawHeader("Accept-Encoding", "identity");
        if (received() > 0) {
            request.setRawHeader("Range", "bytes=" + QByteArray::number(qint64{received()}) + "-");
        }
        request.setTransferTimeout(static_cast<int>(m_settings.timeout.count()));
        if (url.scheme() == "https" && !m_settings.certificateFile.isEmpty()) {
            QSslConfiguration ssl = request.sslConfiguration();
            ssl.addCaCertificates(m_settings.certificateFile);
            request.setSslConfiguration(ssl);
        }
        return request;
    }

    std::unique_ptr<QNetworkReply> get(const QUrl& url)
    {
        std::unique_ptr<QNetworkReply> reply(m_network.get(requestFor(url)));
        QEventLoop loop;
        std::string fault;
        bool started = false;
        QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
        QObject::connect(reply.get(), &QNetworkReply::readyRead, &loop, [&] {
            const int status = statusOf(*reply);
            const QByteArray bytes = reply->readAll();
            if (status != 200 && status != 206) {
                return;
            }
            if (!std::exchange(started, true) && status == 200) {
                m_file.resize(0); // The server ignored the range.
            }
            if (received() + bytes.size() > m_weights.bytes) {
                fault = "the server sent more than the expected " + std::to_string(m_weights.bytes) + " bytes";
            } else if (m_file.write(bytes) != bytes.size()) {
                fault = cannotWrite();
            }
            if (!fault.empty()) {
                m_file.resize(0);
                reply->abort();
                return;
            }
            m_monitor.progress({"Downloading " + m_weights.repository + " (" +
                                    std::to_string((m_weights.bytes + 500'000) / 1'000'000) + " MB)",
                                received(), m_weights.bytes});
        });
        const std::stop_callback onStop(m_monitor.stop, [&] {
            QMetaObject::invokeMethod(reply.get(), &QNetworkReply::abort, Qt::QueuedConnection);
        });
        loop.exec();
        if (m_monitor.stop.stop_requested()) {
            throw Cancelled();
        }
        if (!fault.empty()) {
            throw Error(fault);
        }
        return reply;
    }

    [[nodiscard]] std::optional<Interruption> outcomeOf(const QNetworkReply& reply)
    {
        if (received() == m_weights.bytes) {
            return std::nullopt;
        }
        const int status = statusOf(reply);
        if (status >= 400) {
            const std::string cause = "the server answered with status " + std::to_string(status);
            if (!QList{408, 429, 500, 502, 503, 504}.contains(status)) {
                throw Error(cause);
            }
            return Interruption{cause, requestedWait(reply)};
        }
        switch (reply.error()) {
        case QNetworkReply::NoError:
            if (status == 200) {
                m_file.resize(0); // A whole answer of the wrong size is something else, such as a login page.
            }
            return Interruption{"the server sent too little"};
        case QNetworkReply::OperationCanceledError:
            return Interruption{"the server stopped answering"};
        case QNetworkReply::RemoteHostClosedError:
        case QNetworkReply::TimeoutError:
        case QNetworkReply::TemporaryNetworkFailureError:
            return Interruption{reply.errorString().toStdString()};
        default:
            if (status == 0) { // No network at all: say so now, not after half a minute of retries.
                throw Error(reply.errorString().toStdString());
            }
            return Interruption{reply.errorString().toStdString()};
        }
    }

    const PublishedWeights& m_weights;
    const HubSettings& m_settings;
    const Monitor& m_monitor;
    QFile m_file;
    QNetworkAccessManager m_network;
};

} // namespace

QUrl downloadUrl(const PublishedWeights& weights, const HubSettings& settings)
{
    return {settings.endpoint.toString(QUrl::StripTrailingSlash).remove(QRegularExpression("/$")) +
            QString::fromStdString("/" + weights.repository + "/resolve/" + weights.commit + "/" + weightsFileName)};
}

void waitUnlessStopped(milliseconds duration, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

void download(const PublishedWeights& weights, const Path& partial, const HubSettings& settings, const Monitor& monitor)
{
    Transfer transfer(weights, partial, settings, monitor);
    int retries = 0;
    int64_t furthest = transfer.received();
    while (transfer.received() < weights.bytes) {
        const auto interruption = transfer.attempt();
        if (!interruption) {
            return;
        }
        if (transfer.received() > furthest) {
            furthest = transfer.received();
            retries = 0;
        }
        if (retries == maxRetries) {
            throw Error(interruption->cause);
        }
        waitUnlessStopped(
            std::max(settings.firstRetryDelay * (1 << std::min(retries++, 3)), interruption->requestedWait),
            monitor.stop);
    }
}

} // namespace cnm
