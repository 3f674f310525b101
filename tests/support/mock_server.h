#pragma once

#include <QTcpServer>
#include <QTcpSocket>
#include <QUrl>

#include <functional>

namespace cnm::testing {

/// An HTTP server on the loopback address. It answers each request with `respond` and closes, or stays silent if
/// that gives nothing.
class MockServer {
public:
    MockServer()
    {
        m_server.listen(QHostAddress::LocalHost);
        QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
            QTcpSocket* socket = m_server.nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { answer(*socket); });
        });
    }

    [[nodiscard]] QUrl url() const { return {"http://127.0.0.1:" + QString::number(m_server.serverPort())}; }

    static QByteArray reply(int status, const QByteArray& body = {}, const QByteArray& headers = {})
    {
        return "HTTP/1.1 " + QByteArray::number(status) +
               " X\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n" + headers +
               "\r\n" + body;
    }

    std::function<QByteArray(const QByteArray& request)> respond;
    QList<QByteArray> requests; ///< In lower case.

private:
    void answer(QTcpSocket& socket)
    {
        if (socket.peek(1 << 16).endsWith("\r\n\r\n")) {
            requests << socket.readAll().toLower();
            if (const QByteArray response = respond(requests.back()); !response.isEmpty()) {
                socket.write(response);
                socket.disconnectFromHost();
            }
        }
    }

    QTcpServer m_server;
};

} // namespace cnm::testing
