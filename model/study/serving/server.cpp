#include "study/serving/server.h"

#include "base/json/json.h"
#include "base/local_memory.h"
#include "study/serving/desk.h"
#include "study/serving/rate_limit.h"

#include <QCache>
#include <QCryptographicHash>
#include <QNetworkInterface>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QThreadPool>

#include <future>
#include <httplib.h>
#include <qrcodegen.hpp>
#include <semaphore>

namespace cnm::inline study {
namespace {

constexpr size_t largestRequest = 32'768;
constexpr size_t connectionThreads = 64;
constexpr qsizetype photoCacheBytes = 64 << 20;

enum HttpStatus : uint16_t {
    BadRequest = 400,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    TooMany = 429,
    Unavailable = 503
};

std::string secretOf(const std::string& study, bool makesNew)
{
    const auto known = makesNew ? std::nullopt : recall("study links", study);
    std::array<quint32, 4> random{};
    QRandomGenerator::system()->fillRange(random.data(), random.size());
    const QByteArray bytes(reinterpret_cast<const char*>(random.data()), sizeof random);
    const std::string secret = known.value_or(bytes.toHex().toStdString());
    remember("study links", study, secret);
    return secret;
}

/// Digests are compared, so that the time taken tells nothing of the secret.
bool areSame(const std::string& one, const std::string& other)
{
    const auto digest = [](const std::string& text) {
        return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256);
    };
    return digest(one) == digest(other);
}

/// For a server on every address, the one that a phone on the same network can reach.
std::string hostInLink(const std::string& host)
{
    if (host != "0.0.0.0" && host != "::") {
        return host.find(':') == std::string::npos ? host : "[" + host + "]";
    }
    std::pair<int, std::string> best(0, "127.0.0.1");
    for (const QNetworkInterface& card : QNetworkInterface::allInterfaces()) {
        const int rank = card.type() == QNetworkInterface::Wifi ? 2 : 1;
        for (const QNetworkAddressEntry& entry : card.addressEntries()) {
            const bool isUsable = card.flags().testFlag(QNetworkInterface::IsRunning) &&
                                  entry.ip().protocol() == QAbstractSocket::IPv4Protocol && entry.ip().isGlobal();
            best = isUsable && rank > best.first ? std::pair(rank, entry.ip().toString().toStdString()) : best;
        }
    }
    return best.second;
}

/// An id from a crowd platform. A placeholder that the platform has not filled in is none.
std::string crowdId(const Json& request, const char* key)
{
    static const QRegularExpression plain(R"(\A[\w.@-]{1,128}\z)");
    const std::string id = request.value(key, "");
    return plain.match(QString::fromStdString(id)).hasMatch() ? id : "";
}

void refuse(httplib::Response& response, HttpStatus status, const std::string& message)
{
    response.status = status;
    response.set_content(message, "text/plain; charset=utf-8");
}

} // namespace

class StudyServer::Running {
public:
    Running(const Path& study, ServerOptions options) : m_options(std::move(options))
    {
        m_deskThread.setMaxThreadCount(1);
        m_deskThread.setExpiryTimeout(-1);
        atDesk([&] { m_desk = std::make_unique<StudyDesk>(study, m_options.abandonedAfter); });
    }

    ~Running()
    {
        // It ignores a request to stop that comes before it runs.
        while (m_listening.valid() &&
               m_listening.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            m_http.is_running() && !std::exchange(m_isStopping, true) ? m_http.stop() : void();
        }
        m_deskThread.start([this] { m_desk.reset(); });
        m_deskThread.waitForDone();
    }

    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

    /// Returns the link.
    std::string listen()
    {
        m_root = "/" + secretOf(atDesk([this] { return m_desk->welcome(); }).at("study"), m_options.changesLink) + "/";
        configure();
        int socket = -1;
        // The library's own options would let a second server share the port.
        m_http.set_socket_options([&socket](int made) {
            const int yes = 1;
            setsockopt(socket = made, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        const int port = m_options.port == 0 ? m_http.bind_to_any_port(m_options.host) : m_options.port;
        if (port < 0 || (m_options.port != 0 && !m_http.bind_to_port(m_options.host, port))) {
            throw Error("port " + std::to_string(m_options.port) + " of " + m_options.host +
                        " cannot be opened. Another program may be using it, so try another port");
        }
        ::listen(socket, SOMAXCONN); // The library's queue holds five, and a class arrives all at once.
        m_listening = std::async(std::launch::async, [this] { m_http.listen_after_bind(); });
        return "http://" + hostInLink(m_options.host) + ":" + std::to_string(port) + m_root;
    }

private:
    /// SQLite's connection belongs to one thread.
    template <typename Work>
    std::invoke_result_t<Work> atDesk(const Work& work)
    {
        const auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Work>()>>(work);
        auto result = task->get_future();
        m_deskThread.start([task] { (*task)(); });
        return result.get();
    }

    void configure()
    {
        m_http.new_task_queue = [] { return new httplib::ThreadPool(connectionThreads); };
        m_http.set_keep_alive_max_count(1); // An idle connection would hold a thread.
        m_http.set_keep_alive_timeout(2);
        m_http.set_payload_max_length(largestRequest);
        m_http.set_default_headers({{"Cache-Control", "no-store"},
                                    {"Referrer-Policy", "no-referrer"},
                                    {"X-Content-Type-Options", "nosniff"},
                                    {"X-Robots-Tag", "noindex"}});
        m_http.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            return passes(request, response) ? httplib::Server::HandlerResponse::Unhandled
                                             : httplib::Server::HandlerResponse::Handled;
        });
        m_http.set_exception_handler([this](const httplib::Request&, httplib::Response& response,
                                            const std::exception_ptr& thrown) { explain(thrown, response); });
        m_http.Get(m_root, [this](const httplib::Request&, httplib::Response& response) {
            response.set_content(m_options.page(atDesk([this] { return m_desk->welcome(); })),
                                 "text/html; charset=utf-8");
        });
        m_http.Post(m_root + "(start|answer|photo)",
                    [this](const httplib::Request& request, httplib::Response& response) { serve(request, response); });
    }

    /// Before any body is read. The library bounds only one that is neither chunked nor compressed.
    bool passes(const httplib::Request& request, httplib::Response& response)
    {
        const std::string path = request.path.substr(0, m_root.size());
        if (areSame(request.path + "/", m_root)) {
            response.set_redirect(m_root.substr(1)); // Relative, so that it works behind a proxy.
        } else if (!areSame(path, m_root) || request.path.size() > m_root.size() + 8 ||
                   (request.method != "GET" && request.method != "POST")) {
            refuse(response, NotFound, "There is nothing here. Check that the link is whole.");
        } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
                   request.has_header("Range") || (request.method == "POST" && !request.has_header("Content-Length"))) {
            refuse(response, BadRequest, "This kind of request is not served.");
        } else if (QByteArray::fromStdString(request.get_header_value("Content-Length")).toDouble() > largestRequest) {
            refuse(response, TooLarge, "This request is too large.");
        } else if (!m_byAddress.allows(request.remote_addr)) {
            refuse(response, TooMany, "Too many requests have come at once.");
        } else {
            return true;
        }
        return false;
    }

    void serve(const httplib::Request& request, httplib::Response& response)
    {
        static const QRegularExpression tokenForm(R"(\A[0-9a-f]{32}\z)");
        Json body;
        try {
            body = parseJson(request.body, "request");
        } catch (const Error&) {
            refuse(response, BadRequest, "This request cannot be read.");
            return;
        }
        const std::string action = request.matches[1];
        const std::string token = body.at("token");
        const bool isPilot = body.value("pilot", false);
        if (!tokenForm.match(QString::fromStdString(token)).hasMatch() || (isPilot && action == "answer")) {
            refuse(response, BadRequest, "This request cannot be read.");
        } else if (!m_byVisitor.allows(token)) {
            refuse(response, TooMany, "Too many requests have come at once.");
        } else if (action == "photo") {
            response.set_content(
                jpegOf(atDesk([&] { return m_desk->photoOf(isPilot ? "" : token, body.at("photo")); })), "image/jpeg");
        } else {
            const Visitor crowd{.worker = crowdId(body, "worker"),
                                .assignment = crowdId(body, "assignment"),
                                .batch = crowdId(body, "batch")};
            const Json reply = atDesk([&] {
                if (action == "answer") {
                    return m_desk->take(token, body.at("answer"));
                }
                return isPilot ? m_desk->pilot() : m_desk->admit(token, crowd, body.value("agreed", false));
            });
            response.set_content(toText(reply), "application/json");
        }
    }

    // Two photos are decoded at a time, which bounds the memory.
    std::string jpegOf(const Path& file)
    {
        const QString key = QString::fromStdString(file);
        m_decoders.acquire();
        const auto release = qScopeGuard([this] { m_decoders.release(); });
        if (const std::scoped_lock lock(m_photosMutex); const std::string* known = m_photos.object(key)) {
            return *known;
        }
        std::string jpeg = m_options.jpeg(file);
        const std::scoped_lock lock(m_photosMutex);
        m_photos.insert(key, new std::string(jpeg), std::ssize(jpeg));
        return jpeg;
    }

    // Other messages may name files, so they go to whoever runs the study.
    void explain(const std::exception_ptr& thrown, httplib::Response& response) const
    {
        try {
            std::rethrow_exception(thrown);
        } catch (const TurnedAway& refusal) {
            refuse(response, Conflict, refusal.what());
        } catch (const Json::exception&) {
            refuse(response, BadRequest, "This request cannot be read.");
        } catch (const std::exception& error) {
            m_options.report(firstLine(error));
            refuse(response, Unavailable, "The study has a problem just now.");
        }
    }

    ServerOptions m_options;
    QThreadPool m_deskThread;
    std::unique_ptr<StudyDesk> m_desk;
    std::string m_root;
    RateLimit m_byAddress{5000, 500}; ///< A whole class, or everyone behind a proxy, has one address.
    RateLimit m_byVisitor{200, 10};
    std::counting_semaphore<2> m_decoders{2};
    std::mutex m_photosMutex;
    QCache<QString, std::string> m_photos{photoCacheBytes};
    httplib::Server m_http;
    std::future<void> m_listening;
    bool m_isStopping = false;
};

StudyServer::StudyServer(const Path& study, const ServerOptions& options)
{
    const StudyStore store(study);
    for (int photo = 0; photo < std::ssize(store.plan().photos); ++photo) {
        (void)store.locate(photo);
    }
    m_running = std::make_unique<Running>(study, options);
    m_link = m_running->listen();
}

StudyServer::~StudyServer() = default;

std::vector<std::vector<bool>> qrCodeOf(const std::string& text)
{
    constexpr int margin = 4;
    const qrcodegen::QrCode code = qrcodegen::QrCode::encodeText(text.c_str(), qrcodegen::QrCode::Ecc::MEDIUM);
    std::vector<std::vector<bool>> rows;
    for (int y = -margin; y < code.getSize() + margin; ++y) {
        rows.emplace_back();
        for (int x = -margin; x < code.getSize() + margin; ++x) {
            rows.back().push_back(code.getModule(x, y));
        }
    }
    return rows;
}

} // namespace cnm::inline study
