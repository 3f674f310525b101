#include "study/serving/http_server.h"

#include "base/error.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace cnm::inline study {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Tcp = asio::ip::tcp;
using Clock = std::chrono::steady_clock;

/// A training run that the window starts would otherwise inherit the socket, and hold the port after the window ends.
void keepFromChildren(int socket)
{
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}

/// Only the server's thread uses it.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(Tcp::socket socket, const HttpServer::Handler& handler, const HttpLimits& limits)
        : m_stream(std::move(socket)), m_handler(handler), m_limits(limits),
          m_buffer(limits.headerBytes + limits.bodyBytes)
    {
        keepFromChildren(m_stream.socket().native_handle());
        m_parser.header_limit(limits.headerBytes);
        m_parser.body_limit(limits.bodyBytes);
    }

    /// Beast's own limit forgets the lines that it has parsed, so the whole header is gathered first.
    void start()
    {
        waitForVisitor(m_limits.toArrive);
        asio::async_read_until(m_stream, asio::dynamic_buffer(m_header, m_limits.headerBytes), "\r\n\r\n",
                               then(&HttpConnection::readBody));
    }

    [[nodiscard]] bool isOpen() const { return m_stream.socket().is_open(); }

    /// It is the visitor who is slow, and not our reply.
    [[nodiscard]] bool isStalled() const
    {
        return m_waitingSince && Clock::now() - *m_waitingSince > std::chrono::seconds(1);
    }

    void close() { m_stream.close(); }

private:
    using Step = void (HttpConnection::*)(beast::error_code);

    /// The connection lives at least until the step has run.
    std::function<void(beast::error_code, size_t)> then(Step step)
    {
        return [self = shared_from_this(), step](beast::error_code error, size_t) { (*self.*step)(error); };
    }

    void waitForVisitor(std::chrono::milliseconds deadline)
    {
        m_waitingSince = Clock::now();
        m_stream.expires_after(deadline);
    }

    void readBody(beast::error_code error)
    {
        const size_t parsed = error ? 0 : m_parser.put(asio::buffer(m_header), error);
        if (error) {
            refuse(error);
            return;
        }
        const auto rest = asio::buffer(m_header) + parsed;
        m_buffer.commit(asio::buffer_copy(m_buffer.prepare(rest.size()), rest));
        http::async_read(m_stream, m_buffer, m_parser, then(&HttpConnection::handOver));
    }

    void handOver(beast::error_code error)
    {
        const Tcp::endpoint visitor = error ? Tcp::endpoint() : m_stream.socket().remote_endpoint(error);
        if (error) {
            refuse(error);
            return;
        }
        m_waitingSince.reset();
        const auto& request = m_parser.get();
        const std::string target(request.target());
        const size_t query = std::min(target.find('?'), target.size());
        m_handler({.method = isHead() ? "GET" : std::string(request.method_string()),
                   .path = target.substr(0, query),
                   .query = target.substr(query),
                   .body = request.body(),
                   .address = visitor.address().to_string()},
                  [connection = weak_from_this(), thread = m_stream.get_executor()](HttpReply reply) {
                      asio::post(thread, [connection, reply = std::move(reply)] {
                          if (const auto self = connection.lock()) {
                              self->send(reply);
                          }
                      });
                  });
    }

    void refuse(beast::error_code error)
    {
        const bool isOfRequest = error.category() == make_error_code(http::error::bad_method).category();
        if (error == asio::error::not_found) {
            send({HttpStatus::HeaderTooLarge, "This request's header is too large. Try a private window."});
        } else if (error == http::error::body_limit || error == http::error::buffer_overflow) {
            send({HttpStatus::TooLarge, "This request is too large."});
        } else if (isOfRequest && error != http::error::partial_message) {
            send({HttpStatus::BadRequest, "This request cannot be read."});
        } else {
            close(); // A page tries again after a lost connection, but not after a refusal.
        }
    }

    [[nodiscard]] bool isHead() const { return m_parser.get().method() == http::verb::head; }

    void send(const HttpReply& reply)
    {
        m_response.result(static_cast<unsigned>(reply.status));
        m_response.set(http::field::content_type, reply.type);
        m_response.set(http::field::cache_control, "no-store");
        m_response.set("Referrer-Policy", "no-referrer");
        m_response.set("X-Content-Type-Options", "nosniff");
        m_response.set("X-Robots-Tag", "noindex");
        if (!reply.location.empty()) {
            m_response.set(http::field::location, reply.location);
        }
        m_response.keep_alive(false);
        m_response.content_length(reply.body.size());
        m_response.body() = isHead() ? "" : reply.body;
        waitForVisitor(m_limits.toLeave);
        http::async_write(m_stream, m_response, then(&HttpConnection::linger));
    }

    /// Closing with bytes unread would reset the connection, and the visitor could lose the reply.
    void linger(beast::error_code /*ofWriting*/)
    {
        shutdown(m_stream.socket().native_handle(), SHUT_WR);
        m_buffer.clear();
        asio::async_read(m_stream, m_buffer.prepare(m_buffer.max_size()),
                         [self = shared_from_this()](beast::error_code, size_t) { self->close(); });
    }

    beast::tcp_stream m_stream;
    const HttpServer::Handler& m_handler;
    const HttpLimits& m_limits;
    std::string m_header; ///< With as much of the body as came with it.
    beast::flat_buffer m_buffer;
    http::request_parser<http::string_body> m_parser;
    http::response<http::string_body> m_response;
    std::optional<Clock::time_point> m_waitingSince;
};

Tcp::acceptor openPort(asio::io_context& context, const std::string& host, int port)
{
    beast::error_code error;
    for (const auto& address :
         Tcp::resolver(context).resolve(host, std::to_string(port), Tcp::resolver::numeric_service, error)) {
        try {
            Tcp::acceptor acceptor(context, address.endpoint());
            keepFromChildren(acceptor.native_handle());
            return acceptor;
        } catch (const beast::system_error& failure) {
            error = failure.code();
        }
        if (error == asio::error::address_in_use || error == asio::error::access_denied) {
            throw Error("port " + std::to_string(port) + " of " + host +
                        " cannot be opened. Another program may be using it, so try another port");
        }
    }
    throw Error(host + " is no address of this computer (" + error.message() + ")");
}

} // namespace

class HttpServer::Listener {
public:
    Listener(const std::string& host, int port, Handler handler, const HttpLimits& limits)
        : m_handler(std::move(handler)), m_limits(limits), m_acceptor(openPort(m_context, host, port)),
          m_port(m_acceptor.local_endpoint().port())
    {
        accept();
        m_thread = std::thread([this] { m_context.run(); });
    }

    [[nodiscard]] int port() const { return m_port; }

    void stop()
    {
        m_context.stop();
        if (m_thread.joinable()) {
            m_thread.join();
        }
    }

private:
    void accept()
    {
        if (!makeRoom()) {
            acceptLater();
            return;
        }
        m_acceptor.async_accept([this](beast::error_code error, Tcp::socket socket) {
            if (error) {
                acceptLater();
                return;
            }
            m_connections.push_back(std::make_shared<HttpConnection>(std::move(socket), m_handler, m_limits));
            m_connections.back()->start();
            accept();
        });
    }

    /// Newcomers wait in the system's queue meanwhile.
    void acceptLater()
    {
        m_pause.expires_after(std::chrono::milliseconds(50));
        m_pause.async_wait([this](beast::error_code) { accept(); });
    }

    /// When all places are taken, the oldest stalled connection gives up its own.
    bool makeRoom()
    {
        std::erase_if(m_connections, [](const auto& connection) { return !connection->isOpen(); });
        if (m_connections.size() < m_limits.connections) {
            return true;
        }
        const auto stalled = std::ranges::find_if(m_connections, &HttpConnection::isStalled);
        if (stalled == m_connections.end()) {
            return false;
        }
        (*stalled)->close();
        return true;
    }

    Handler m_handler;
    HttpLimits m_limits;
    asio::io_context m_context;
    Tcp::acceptor m_acceptor;
    int m_port;
    asio::steady_timer m_pause{m_context};
    std::vector<std::shared_ptr<HttpConnection>> m_connections;
    std::thread m_thread;
};

HttpServer::HttpServer(const std::string& host, int port, Handler handler, const HttpLimits& limits)
    : m_listener(std::make_unique<Listener>(host, port, std::move(handler), limits))
{
}

HttpServer::~HttpServer()
{
    stop();
}

int HttpServer::port() const
{
    return m_listener->port();
}

void HttpServer::stop()
{
    m_listener->stop();
}

} // namespace cnm::inline study
