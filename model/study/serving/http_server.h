#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace cnm::inline study {

enum class HttpStatus : uint16_t {
    Ok = 200,
    Found = 302,
    BadRequest = 400,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    TooMany = 429,
    HeaderTooLarge = 431,
    Unavailable = 503
};

struct HttpRequest {
    std::string method; ///< HEAD comes as GET, and its reply is sent without the body.
    std::string path;
    std::string query; ///< With its question mark.
    std::string body;
    std::string address;
};

struct HttpReply {
    HttpStatus status = HttpStatus::Ok;
    std::string body;
    std::string type = "text/plain; charset=utf-8";
    std::string location;
};

struct HttpLimits {
    uint32_t headerBytes = 8 << 10;
    size_t bodyBytes = 32 << 10;
    std::chrono::milliseconds toArrive = std::chrono::seconds(10); ///< For a whole request, however it trickles.
    std::chrono::milliseconds toLeave = std::chrono::seconds(30);  ///< For its reply, which may be a photo.
    size_t connections = 500; ///< Half of the files that a program may usually have open.
};

/// Takes one request from each connection, and waits for all of them on one thread.
class HttpServer {
public:
    /// Call it once, from any thread, while the server exists.
    using Respond = std::function<void(HttpReply)>;
    /// It runs on the server's thread, so it may neither wait nor throw.
    using Handler = std::function<void(const HttpRequest&, const Respond&)>;

    /// Throws Error if the port cannot be had. Port 0 is any that is free.
    HttpServer(const std::string& host, int port, Handler handler, const HttpLimits& limits = {});
    ~HttpServer();
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    [[nodiscard]] int port() const;

    /// After this the handler is not called, and replies go nowhere.
    void stop();

private:
    class Listener;

    std::unique_ptr<Listener> m_listener;
};

} // namespace cnm::inline study
